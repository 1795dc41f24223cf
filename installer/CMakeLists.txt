install(TARGETS warpshop warpshop-cli)

install(FILES desktop/warpshop.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES desktop/local.warpshop.Warpshop.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/warpshop.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)

set(manual_folder ${CMAKE_INSTALL_DATADIR}/doc/warpshop)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/NOTICES.md
              ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION ${manual_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual_folder} PATTERN make EXCLUDE)

# CLI11 is compiled in, and its licence asks that its notice go with the program.
install(FILES /usr/share/doc/libcli11-dev/copyright DESTINATION ${manual_folder}/licences RENAME cli11 OPTIONAL)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/app/cli/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_SOURCE_DIR}/app/cli/completion.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME warpshop-cli)
