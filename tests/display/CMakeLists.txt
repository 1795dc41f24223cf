add_test(NAME display.run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_test)
set_tests_properties(display.run PROPERTIES LABELS gui TIMEOUT 60 RESOURCE_LOCK display)

add_test(NAME display.wayland COMMAND ${on_a_display} 1280x800 ${CMAKE_CURRENT_SOURCE_DIR}/wayland_test)
set_tests_properties(display.wayland PROPERTIES LABELS gui TIMEOUT 300 RESOURCE_LOCK display
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
