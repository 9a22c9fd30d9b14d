# Writes the resource list that builds the manual into the program, and sets manual_resources to its path.
file(GLOB_RECURSE manual_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
    "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/docs/*.png")
set(manual_entries "")
foreach(file README.md ${manual_files})
    string(APPEND manual_entries "<file alias=\"${file}\">${PROJECT_SOURCE_DIR}/${file}</file>\n")
endforeach()
set(manual_resources "${PROJECT_BINARY_DIR}/manual.qrc")
file(CONFIGURE OUTPUT "${manual_resources}" CONTENT "<RCC><qresource prefix=\"manual\">\n${manual_entries}</qresource></RCC>\n")
