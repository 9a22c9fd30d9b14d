# Compiles the probe kernels and embeds them in cuatlas_device. With no working nvcc the probe is built without them.
find_package(CUDAToolkit QUIET GLOBAL)

set(kernel_source "${CMAKE_CURRENT_LIST_DIR}/kernels.cu")
set(kernel_dir "${PROJECT_BINARY_DIR}/probe-kernels")
set(kernel_nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++17 -allow-unsupported-compiler -Wno-deprecated-gpu-targets)
file(MAKE_DIRECTORY "${kernel_dir}")

if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE AND NOT CUATLAS_WORKING_NVCC STREQUAL CUDAToolkit_NVCC_EXECUTABLE)
    execute_process(COMMAND ${kernel_nvcc} -ptx "${kernel_source}" -o "${kernel_dir}/trial.ptx"
        RESULT_VARIABLE kernel_failure ERROR_VARIABLE kernel_errors)
    if(kernel_failure)
        message(WARNING "${CUDAToolkit_NVCC_EXECUTABLE} cannot compile the probe kernels:\n${kernel_errors}")
    else()
        set(CUATLAS_WORKING_NVCC "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE INTERNAL "The nvcc that compiles the probe kernels")
    endif()
endif()

if(NOT CUDAToolkit_FOUND OR NOT CUATLAS_WORKING_NVCC OR NOT CUATLAS_WORKING_NVCC STREQUAL CUDAToolkit_NVCC_EXECUTABLE)
    unset(CUATLAS_WORKING_NVCC CACHE)
    message(STATUS "No working nvcc: cuatlas-probe will give limits and check modules, but not measure the cache")
    return()
endif()

add_custom_command(OUTPUT "${kernel_dir}/kernels.fatbin" "${kernel_dir}/kernels.ptx"
    COMMAND ${kernel_nvcc} -fatbin -arch=all-major --no-compress "${kernel_source}" -o "${kernel_dir}/kernels.fatbin"
    COMMAND ${kernel_nvcc} -ptx "${kernel_source}" -o "${kernel_dir}/kernels.ptx"
    DEPENDS "${kernel_source}" "${CMAKE_CURRENT_LIST_DIR}/kernel_contract.h"
    COMMENT "Compiling the probe kernels"
    VERBATIM)
set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/kernel_images.cpp" PROPERTIES
    COMPILE_DEFINITIONS "CUATLAS_KERNEL_DIR=\"${kernel_dir}\""
    OBJECT_DEPENDS "${kernel_dir}/kernels.fatbin;${kernel_dir}/kernels.ptx")
