# The executables.

# It needs no shared library beyond glibc's, so that it can be copied to the machine that has the GPU.
add_executable(cuatlas-probe probe_main.cpp probe_binaries.cpp)
target_link_libraries(cuatlas-probe PRIVATE cuatlas_device cuatlas_binary)
cuatlas_stand_alone(cuatlas-probe)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/probe_(main|binaries)\\.cpp$")
add_executable(cuatlas ${sources})
target_link_libraries(cuatlas PRIVATE cuatlas_widgets cuatlas_report cuatlas_saved)
target_compile_definitions(cuatlas PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")
cuatlas_precompile(cuatlas <QCommandLineParser> <QGuiApplication> <QImage> <filesystem> <iostream> <stop_token>)
add_dependencies(cuatlas cuatlas-probe)
