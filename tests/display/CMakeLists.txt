add_test(NAME display.run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_test)
set_tests_properties(display.run PROPERTIES LABELS gui TIMEOUT 60 RESOURCE_LOCK display)
