# cuatlas_component(FOLDER [USES target...] [PRIVATE target...] [HEADERS set])
#
# Makes the static library cuatlas_<last part of FOLDER> from the sources in FOLDER. Its headers are
# reachable, as "core/model/arch.h", only from targets that link it, so a wrong include fails to build. HEADERS
# names the set of precompiled headers that suits it best, where that is not "standard".
function(cuatlas_component folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS" "USES;PRIVATE")
    set(source_dir "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
    cmake_path(GET folder FILENAME name)
    set(target "cuatlas_${name}")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${source_dir}/*.cpp" "${source_dir}/*.h")
    add_library(${target} STATIC ${sources})

    cuatlas_headers(${target} "${source_dir}")
    target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
    if(NOT arg_HEADERS)
        set(arg_HEADERS standard)
    endif()
    cuatlas_use_headers(${target} ${arg_HEADERS})
endfunction()

# Lets what links the target include the folder's headers by their path in the project.
function(cuatlas_headers target source_dir)
    cmake_path(GET source_dir FILENAME name)
    cmake_path(RELATIVE_PATH source_dir BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE include_name)
    set(include_root "${PROJECT_BINARY_DIR}/include/${name}")
    cmake_path(GET include_name PARENT_PATH include_parent)
    file(MAKE_DIRECTORY "${include_root}/${include_parent}")
    file(CREATE_LINK "${source_dir}" "${include_root}/${include_name}" SYMBOLIC)
    target_include_directories(${target} PUBLIC "${include_root}")
endfunction()

# Makes a library from the current folder, for loading into other people's programs. Those have no sanitizer's runtime
# and may have another libstdc++. cuatlas carries its bytes, so it is never installed.
function(cuatlas_guest_library target)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    add_library(${target} MODULE ${sources})
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS "${exports}")
    target_compile_options(${target} PRIVATE -O2 -fno-sanitize=all -U_FORTIFY_SOURCE)
    target_link_options(${target} PRIVATE -fno-sanitize=all -s -static-libstdc++ -static-libgcc
        LINKER:--gc-sections,--as-needed "LINKER:--version-script=${exports}")
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
    cuatlas_headers(${target} "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

# Lets `source` of the component `target` embed the guest library of that folder, as CUATLAS_GUEST_FILE.
function(cuatlas_carry target source folder)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/${folder}/libcuatlas-${folder}.so")
    add_dependencies(${target} cuatlas-${folder})
    target_include_directories(${target} PUBLIC $<TARGET_PROPERTY:cuatlas-${folder},INTERFACE_INCLUDE_DIRECTORIES>)
    set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS "CUATLAS_GUEST_FILE=\"${file}\""
        OBJECT_DEPENDS "${file}")
endfunction()

# cuatlas_resources(NAME qrc...) makes a target that gives those resources to every program that comes to link it.
function(cuatlas_resources name)
    qt_add_resources(sources ${ARGN})
    add_library(${name}_objects OBJECT ${sources})
    # Nothing refers to them by symbol, so the linker would leave them behind in a static library.
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE $<TARGET_OBJECTS:${name}_objects> Qt6::Core)
    add_dependencies(${name} ${name}_objects)
endfunction()

# Qt 6.4's moc cannot parse libstdc++'s <concepts>, so it is told that it has seen that header already.
function(cuatlas_use_moc)
    set_target_properties(${ARGN} PROPERTIES AUTOMOC ON AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
endfunction()

add_custom_target(header-sets)

# cuatlas_header_set(NAME [USES target...] [HEADERS header...]) precompiles those headers, and the standard ones that
# nearly every source reads, once for all the targets that use the set.
function(cuatlas_header_set name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HEADERS")
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
    add_library(cuatlas_${name}_headers OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
    target_link_libraries(cuatlas_${name}_headers PRIVATE fmt::fmt Threads::Threads ${arg_USES})
    target_precompile_headers(cuatlas_${name}_headers PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <memory>
        <mutex> <optional> <ostream> <ranges> <set> <span> <stop_token> <thread> <unordered_map> <variant> <vector>
        <fmt/core.h> ${arg_HEADERS})
    add_dependencies(header-sets cuatlas_${name}_headers)
endfunction()

function(cuatlas_use_headers target name)
    target_precompile_headers(${target} REUSE_FROM cuatlas_${name}_headers)
endfunction()

# Makes an executable that reads binaries need no shared library beyond glibc's.
function(cuatlas_stand_alone target)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/stand_alone.cpp")
    foreach(library zstd lz4)
        find_library(CUATLAS_STATIC_${library} lib${library}.a HINTS ${${library}_LIBRARY_DIRS})
        if(CUATLAS_STATIC_${library})
            target_link_libraries(${target} PRIVATE ${CUATLAS_STATIC_${library}})
        else()
            message(STATUS "No lib${library}.a: ${target} will need lib${library} wherever it is copied to")
        endif()
    endforeach()
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
endfunction()
