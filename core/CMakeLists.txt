cuatlas_component(model USES fmt::fmt PRIVATE ${CUATLAS_IBERTY} Threads::Threads)
cuatlas_component(analysis USES cuatlas_model)
cuatlas_component(treemap USES cuatlas_analysis)

cuatlas_component(binary USES cuatlas_model PRIVATE PkgConfig::zstd PkgConfig::lz4 PkgConfig::zip)
# Compiled apart, so that cuatlas-probe does not need libzip.
set_source_files_properties(binary/wheel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
cuatlas_component(ptx USES cuatlas_model)
cuatlas_component(log USES cuatlas_model)
add_subdirectory(preload)
cuatlas_component(compiler USES cuatlas_model Qt6::Core PRIVATE nlohmann_json::nlohmann_json PkgConfig::zstd
    PRECOMPILE <QDir> <QProcess> <QDateTime> <filesystem> <fmt/core.h>)
target_compile_definitions(cuatlas_compiler PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")
target_include_directories(cuatlas_compiler PUBLIC $<TARGET_PROPERTY:cuatlas-preload,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(cuatlas_compiler cuatlas-preload)
set(preload_file "${CMAKE_CURRENT_BINARY_DIR}/preload/libcuatlas-preload.so")
set_source_files_properties(compiler/preload_image.cpp PROPERTIES
    COMPILE_DEFINITIONS "CUATLAS_PRELOAD_FILE=\"${preload_file}\"" OBJECT_DEPENDS "${preload_file}")
cuatlas_component(build USES cuatlas_compiler PRIVATE cuatlas_binary nlohmann_json::nlohmann_json
    PRECOMPILE <QDir> <filesystem> <functional> <set> <stop_token> <fmt/core.h>)
cuatlas_component(report USES cuatlas_analysis PRIVATE cuatlas_probe nlohmann_json::nlohmann_json)
cuatlas_component(budget USES cuatlas_analysis
    PRIVATE cuatlas_compiler cuatlas_report Qt6::Core nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
target_compile_definitions(cuatlas_budget PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")

cuatlas_component(pipeline USES cuatlas_analysis
    PRIVATE PkgConfig::dw cuatlas_binary cuatlas_ptx cuatlas_log cuatlas_probe cuatlas_report cuatlas_build Threads::Threads
    PRECOMPILE <QTemporaryDir> <filesystem> <functional> <stop_token> <fmt/core.h>)

cuatlas_component(session USES cuatlas_model Qt6::Core)
cuatlas_use_moc(cuatlas_session)

cuatlas_component(probe USES cuatlas_model nlohmann_json::nlohmann_json PRIVATE ${CMAKE_DL_LIBS})
include(probe/kernels.cmake)
