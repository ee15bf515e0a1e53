include(GNUInstallDirs)

install(TARGETS effarchive)
install(PROGRAMS scripts/effarchive-ci scripts/effarchive-ganglia scripts/effarchive-nightly
                 scripts/effarchive-prometheus scripts/effarchive-sharded        TYPE BIN)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES packaging/modulefile DESTINATION "${CMAKE_INSTALL_DATADIR}/modulefiles/effarchive" RENAME ${PROJECT_VERSION})

add_executable(make_manuals src/manuals/completion.cpp src/manuals/main.cpp src/manuals/man_page.cpp)
target_link_libraries(make_manuals PRIVATE cli)
target_compile_definitions(make_manuals PRIVATE EFFARCHIVE_VERSION="${PROJECT_VERSION}")
set(manuals "${PROJECT_BINARY_DIR}/manuals")
add_custom_command(TARGET make_manuals POST_BUILD COMMAND make_manuals "${manuals}" VERBATIM)
install(FILES "${manuals}/effarchive.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${manuals}/effarchive.bash" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
        RENAME effarchive)
install(FILES "${manuals}/_effarchive" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")

# For the tarball of scripts/package.
add_executable(launcher EXCLUDE_FROM_ALL src/launcher.cpp)
target_link_options(launcher PRIVATE -static)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The effarchive authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Reads the accounting of Slurm, PBS, LSF and Grid Engine into one\narchive, and shows who leaves allocated hours idle.")
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
