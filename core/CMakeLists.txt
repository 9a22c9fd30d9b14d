cuatlas_header_set(standard)
cuatlas_header_set(qt USES Qt6::Core HEADERS <QCoreApplication> <QDir> <QProcess> <QRegularExpression>)
cuatlas_header_set(json USES nlohmann_json::nlohmann_json HEADERS <nlohmann/json.hpp>)

# In the order of docs/architecture.md: each uses only those above it.
cuatlas_component(base USES fmt::fmt Threads::Threads)
cuatlas_component(system USES cuatlas_base PRIVATE Qt6::Core PkgConfig::zstd PkgConfig::zlib HEADERS qt)
cuatlas_component(model USES cuatlas_base PRIVATE ${CUATLAS_IBERTY})
cuatlas_component(layout USES cuatlas_model)

cuatlas_component(binary USES cuatlas_model PRIVATE PkgConfig::zstd PkgConfig::lz4 PkgConfig::zip)
# Compiled apart, so that cuatlas-probe does not need libzip.
set_source_files_properties(binary/wheel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
cuatlas_component(ptx USES cuatlas_layout)
cuatlas_component(types USES cuatlas_ptx PRIVATE PkgConfig::dw)
cuatlas_component(reads USES cuatlas_ptx PRIVATE cuatlas_system)
cuatlas_component(log  USES cuatlas_model)
cuatlas_component(device USES cuatlas_model nlohmann_json::nlohmann_json PRIVATE ${CMAKE_DL_LIBS} HEADERS json)
include(device/kernels.cmake)
cuatlas_component(probe USES cuatlas_device PRIVATE cuatlas_system Qt6::Core)

add_subdirectory(recorder)
cuatlas_component(run USES cuatlas_model PRIVATE cuatlas_binary)
cuatlas_carry(cuatlas_run run/recorder_image.cpp recorder)

add_subdirectory(preload)
cuatlas_component(compiler USES cuatlas_model cuatlas_system Qt6::Core PRIVATE PkgConfig::zstd HEADERS qt)
target_compile_definitions(cuatlas_compiler PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")
cuatlas_carry(cuatlas_compiler compiler/preload_image.cpp preload)
cuatlas_component(build USES cuatlas_compiler PRIVATE cuatlas_binary nlohmann_json::nlohmann_json HEADERS qt)

cuatlas_component(analysis USES cuatlas_model PRIVATE cuatlas_layout)
cuatlas_component(diff USES cuatlas_analysis)
cuatlas_component(treemap USES cuatlas_diff)
cuatlas_component(present USES cuatlas_treemap)
cuatlas_component(saved USES cuatlas_analysis nlohmann_json::nlohmann_json
    PRIVATE cuatlas_device cuatlas_present HEADERS json)
# Apart from the writers, so that cuatlas-probe does not need simdjson.
cuatlas_component(reopen USES cuatlas_saved PRIVATE cuatlas_device cuatlas_present simdjson::simdjson HEADERS json)
cuatlas_component(report USES cuatlas_present PRIVATE cuatlas_saved)
cuatlas_resources(cuatlas_resources "${PROJECT_SOURCE_DIR}/resources/resources.qrc")
cuatlas_component(html USES cuatlas_present PRIVATE cuatlas_resources nlohmann_json::nlohmann_json PkgConfig::deflate
    HEADERS qt)
target_compile_definitions(cuatlas_html PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")
cuatlas_component(export USES cuatlas_treemap Qt6::Core PRIVATE cuatlas_html cuatlas_report cuatlas_saved
    cuatlas_system HEADERS qt)
cuatlas_component(budget USES cuatlas_analysis
    PRIVATE cuatlas_present cuatlas_resources cuatlas_saved cuatlas_system Qt6::Core tomlplusplus::tomlplusplus)
target_compile_definitions(cuatlas_budget PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")

cuatlas_component(job USES cuatlas_compiler)
cuatlas_component(source USES cuatlas_binary cuatlas_build cuatlas_job cuatlas_reads cuatlas_types
    PRIVATE cuatlas_log)
cuatlas_component(input USES cuatlas_source PRIVATE cuatlas_log cuatlas_reopen cuatlas_resources simdjson::simdjson)
cuatlas_component(pipeline USES cuatlas_analysis cuatlas_job PRIVATE cuatlas_input cuatlas_run cuatlas_saved)
cuatlas_component(cure USES cuatlas_layout cuatlas_pipeline PRIVATE cuatlas_source)
cuatlas_component(session USES cuatlas_model cuatlas_system Qt6::Core HEADERS qt)
cuatlas_use_moc(cuatlas_session)
