<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.cuatlas.cuatlas</id>
  <name>cuatlas</name>
  <summary>See whose bytes fill the memory of a CUDA program</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Open a CUDA project, binary or build log, and cuatlas draws treemaps of its constant banks, its global memory
      and each kernel's shared memory, with the room that is left in each.
    </p>
    <p>
      It also maps a build that stops at "File uses too much global constant data", names the variables that are
      responsible, and has the compiler prove a cure on a copy of the sources.
    </p>
  </description>
  <launchable type="desktop-id">cuatlas.desktop</launchable>
  <provides>
    <binary>cuatlas</binary>
    <binary>cuatlas-probe</binary>
    <mediatype>application/x-cuda-cubin</mediatype>
    <mediatype>application/x-cuda-fatbin</mediatype>
    <mediatype>text/x-cuda-ptx</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
