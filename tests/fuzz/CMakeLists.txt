add_library(cuatlas_fuzz_targets STATIC targets.cpp)
target_include_directories(cuatlas_fuzz_targets PUBLIC ..)
target_link_libraries(cuatlas_fuzz_targets
    PRIVATE cuatlas_input cuatlas_pipeline cuatlas_binary cuatlas_budget cuatlas_log cuatlas_device cuatlas_ptx
    cuatlas_report cuatlas_reopen cuatlas_build)

# Only the fuzz preset can link it.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE cuatlas_fuzz_targets cuatlas_test_support)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
