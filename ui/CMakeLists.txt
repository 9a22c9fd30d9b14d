include(../packaging/cmake/Manual.cmake)
qt_add_resources(resource_sources "${PROJECT_SOURCE_DIR}/resources/resources.qrc" "${manual_resources}")
add_library(cuatlas_resources OBJECT ${resource_sources})

cuatlas_component(state
    USES cuatlas_budget cuatlas_cure cuatlas_input cuatlas_present cuatlas_probe cuatlas_session Qt6::Core
    PRECOMPILE <QObject> <QSettings> <QTimer> <QDir> <functional> <thread>)
# Nothing refers to the resources by symbol, so the linker would leave them behind in a static library.
target_link_libraries(cuatlas_state INTERFACE $<TARGET_OBJECTS:cuatlas_resources>)
add_dependencies(cuatlas_state cuatlas_resources)

cuatlas_component(render USES cuatlas_present Qt6::Gui PRIVATE Qt6::Svg PRECOMPILE <QPainter> <set>)

cuatlas_component(export
    USES cuatlas_render cuatlas_state
    PRIVATE cuatlas_report cuatlas_saved nlohmann_json::nlohmann_json
    PRECOMPILE <QPainter> <set> <functional> <stop_token> <fmt/core.h>)
target_compile_definitions(cuatlas_export PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")

cuatlas_component(widgets
    USES cuatlas_state cuatlas_render cuatlas_export Qt6::Widgets Qt6::Charts
    PRIVATE Qt6::Svg
    PRECOMPILE <QtWidgets> <set> <thread>)
target_compile_definitions(cuatlas_widgets PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")

cuatlas_use_moc(cuatlas_state cuatlas_widgets)
