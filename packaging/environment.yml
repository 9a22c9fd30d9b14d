# All that builds and tests cuatlas with no root. packaging/conda-build uses it.
name: cuatlas
channels:
  - conda-forge
  - nodefaults
dependencies:
  # It brings libiberty too.
  - gxx=14
  # The oldest glibc that Qt runs on, so that the tarball runs on old clusters too.
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - pkg-config
  - patchelf
  - qt6-main
  - fmt
  - nlohmann_json
  - simdjson
  - tomlplusplus
  - libzip
  - elfutils
  - liblzma-devel
  - zlib
  - libdeflate
  - zstd
  - zstd-static
  - lz4-c
  - lz4-c-static
  # Only for the window, and for the tests, which need it.
  - qt6-charts
  - libgl-devel
  - catch2>=3
