# It needs no shared library beyond glibc's, so that it can be copied to the machine that has the GPU.
add_executable(cuatlas-probe probe/main.cpp probe/probe_binaries.cpp)
target_link_libraries(cuatlas-probe PRIVATE cuatlas_device cuatlas_binary cuatlas_run cuatlas_saved)
cuatlas_stand_alone(cuatlas-probe)

cuatlas_component(cli USES cuatlas_export cuatlas_pipeline
    PRIVATE cuatlas_budget cuatlas_cure cuatlas_input cuatlas_probe cuatlas_reopen cuatlas_report cuatlas_run
    cuatlas_session
    HEADERS qt)
target_compile_definitions(cuatlas_cli PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")

add_executable(cuatlas main.cpp)
target_link_libraries(cuatlas PRIVATE cuatlas_cli)
add_dependencies(cuatlas cuatlas-probe)

if(CUATLAS_WINDOW)
    add_executable(cuatlas-window window/main.cpp)
    target_link_libraries(cuatlas-window PRIVATE cuatlas_cli cuatlas_widgets)
    add_dependencies(cuatlas cuatlas-window)
endif()
