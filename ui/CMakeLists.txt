cuatlas_component(state
    USES cuatlas_budget cuatlas_cure cuatlas_input cuatlas_present cuatlas_probe cuatlas_session Qt6::Core HEADERS qt)
cuatlas_component(render USES cuatlas_export cuatlas_present Qt6::Gui PRIVATE Qt6::Svg HEADERS qt)

cuatlas_header_set(widgets USES Qt6::Widgets Qt6::Charts HEADERS <QtWidgets>)
cuatlas_component(widgets
    USES cuatlas_state cuatlas_render Qt6::Widgets Qt6::Charts
    PRIVATE Qt6::Svg
    HEADERS widgets)
target_compile_definitions(cuatlas_widgets PRIVATE CUATLAS_VERSION="${PROJECT_VERSION}")
include(../packaging/cmake/Manual.cmake)
cuatlas_resources(cuatlas_window_resources "${PROJECT_SOURCE_DIR}/resources/window.qrc" "${manual_resources}")
target_link_libraries(cuatlas_widgets PRIVATE cuatlas_window_resources)

cuatlas_use_moc(cuatlas_state cuatlas_widgets)
