cmake_minimum_required(VERSION 3.25)
project(cuatlas VERSION 0.1.0 DESCRIPTION "A memory-map visualizer for CUDA" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Reading the headers of Qt and the libraries is most of the work, so the sources of a target are compiled together.
option(CMAKE_UNITY_BUILD "Compile several sources at a time: quick from scratch, slow after an edit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "How many sources; 0 is all those of a target")

option(CUATLAS_WINDOW "Build the window and the pictures, which need Qt Gui, Widgets, Charts and Svg" ON)
option(CUATLAS_TESTS "Build the tests and the benchmark, which need the window" ${CUATLAS_WINDOW})

# Aggregates are often filled in only in part, by name.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# Nothing here is a shared library, so a function that is also called from other files can still be inlined.
add_compile_options(-fno-semantic-interposition)
add_compile_definitions(QT_NO_FOREACH)

find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    # Keeps fmt::format in <fmt/core.h>, which in older releases is far quicker to compile than <fmt/format.h>.
    add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw libelf)
find_library(CUATLAS_IBERTY iberty REQUIRED HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
find_package(Qt6 6.4 REQUIRED COMPONENTS Core)
if(CUATLAS_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Gui Widgets Charts Svg)
endif()

include(packaging/cmake/Components.cmake)

add_subdirectory(core)
if(CUATLAS_WINDOW)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(packaging)

if(CUATLAS_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
