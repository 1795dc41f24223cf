add_test(NAME installer.bootstrap COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bootstrap_test ${PROJECT_SOURCE_DIR})
add_test(NAME installer.install
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
add_test(NAME installer.configure COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/configure_test ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR})
set_tests_properties(installer.bootstrap installer.configure installer.install PROPERTIES LABELS cpu)
# The sanitizers name source files by their whole paths, and such a build is never installed.
set_tests_properties(installer.install PROPERTIES DISABLED $<CONFIG:Sanitize>)
