add_library(stand-in-driver MODULE stand_in/driver.cpp)
target_link_libraries(stand-in-driver PRIVATE cuatlas_device)
target_compile_options(stand-in-driver PRIVATE -O1)

# What a test needs to run cuatlas-probe against the stand-in.
add_library(cuatlas_stand_in INTERFACE)
target_link_libraries(cuatlas_stand_in INTERFACE cuatlas_binary)
target_compile_definitions(cuatlas_stand_in INTERFACE CUATLAS_STAND_IN_DRIVER="$<TARGET_FILE:stand-in-driver>")
add_dependencies(cuatlas_stand_in stand-in-driver cuatlas-probe)

cuatlas_test(probe cases cuatlas_stand_in cuatlas_probe cuatlas_pipeline cuatlas_report cuatlas_saved)
add_dependencies(test-probe cuatlas)
