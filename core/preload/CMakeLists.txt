# The library that is preloaded into a build's processes. cuatlas carries its bytes, so it is never installed.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuatlas-preload MODULE ${sources})
set_target_properties(cuatlas-preload PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# It runs in other people's programs, which have no sanitizer's runtime and may have another libstdc++.
target_compile_options(cuatlas-preload PRIVATE -O2 -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(cuatlas-preload PRIVATE -fno-sanitize=all -s -static-libstdc++ -static-libgcc
    LINKER:--gc-sections,--as-needed "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(cuatlas-preload PRIVATE ${CMAKE_DL_LIBS})
cuatlas_headers(cuatlas-preload "${CMAKE_CURRENT_SOURCE_DIR}")
