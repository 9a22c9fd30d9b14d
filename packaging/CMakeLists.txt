# What `cmake --install` installs.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)
install(TARGETS cuatlas EXPORT cuatlas)
install(TARGETS cuatlas-probe)

set(share "${CMAKE_INSTALL_DATADIR}")
install(FILES shell/cuatlas.bash DESTINATION "${share}/bash-completion/completions" RENAME cuatlas)
set(CUATLAS_ZSH_COMPLETIONS "${share}/zsh/site-functions" CACHE STRING "Where zsh looks for completions")
install(FILES shell/_cuatlas DESTINATION "${CUATLAS_ZSH_COMPLETIONS}")
install(FILES ../README.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

set(pages "${CMAKE_CURRENT_BINARY_DIR}/cuatlas.1.gz" "${CMAKE_CURRENT_BINARY_DIR}/cuatlas-probe.1.gz")
add_custom_command(OUTPUT ${pages}
    COMMAND "${CMAKE_COMMAND}" "-DCUATLAS=$<TARGET_FILE:cuatlas>" "-DVERSION=${PROJECT_VERSION}" -DOUTPUT=cuatlas.1
        -P "${CMAKE_CURRENT_SOURCE_DIR}/man/make_page.cmake"
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/man/cuatlas-probe.1" .
    COMMAND gzip -9nf cuatlas.1 cuatlas-probe.1
    DEPENDS cuatlas man/make_page.cmake man/cuatlas.1.in man/cuatlas-probe.1
    COMMENT "Writing the man pages"
    VERBATIM)
add_custom_target(man-pages DEPENDS ${pages})
install(FILES ${pages} DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

# The package cuatlas-cli leaves this component out.
if(CUATLAS_WINDOW)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME window)
    install(TARGETS cuatlas-window)
    file(CREATE_LINK cuatlas.1.gz "${CMAKE_CURRENT_BINARY_DIR}/cuatlas-window.1.gz" SYMBOLIC)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/cuatlas-window.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
    install(FILES desktop/cuatlas.desktop DESTINATION "${share}/applications")
    install(FILES desktop/org.cuatlas.cuatlas.metainfo.xml DESTINATION "${share}/metainfo")
    install(FILES desktop/cuatlas-mime.xml DESTINATION "${share}/mime/packages" RENAME cuatlas.xml)
    install(FILES ../resources/cuatlas.svg DESTINATION "${share}/icons/hicolor/scalable/apps")
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)
endif()

# All that is installed, without the tests.
add_custom_target(product ALL)
add_dependencies(product cuatlas man-pages)

# find_package(cuatlas) gives cuatlas::cuatlas and cuatlas_check().
set(cmake_folder "${share}/cmake/cuatlas")
install(EXPORT cuatlas NAMESPACE cuatlas:: FILE cuatlasTargets.cmake DESTINATION "${cmake_folder}")
write_basic_package_version_file(cuatlasConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/cuatlasConfig.cmake cmake/CuatlasCheck.cmake "${CMAKE_CURRENT_BINARY_DIR}/cuatlasConfigVersion.cmake"
    DESTINATION "${cmake_folder}")
