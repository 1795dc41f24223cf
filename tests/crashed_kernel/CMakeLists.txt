# The tests in which a kernel really crashes. They come after every test with a window, as windows have stalled for up
# to a minute on a card where another process's kernel had just crashed.
get_directory_property(window_tests DIRECTORY ../ui TESTS)
get_directory_property(manual_tests DIRECTORY ../docs TESTS)

set(only --gtest_filter=GpuCrashedKernel*)
add_test(NAME crashed_kernel.window COMMAND ${on_a_display} 1600x1000 $<TARGET_FILE:warpshop-window-tests> ${only})
set_tests_properties(crashed_kernel.window PROPERTIES ${on_the_card} DEPENDS "${window_tests};${manual_tests}"
    SKIP_RETURN_CODE 77 TIMEOUT 600 RESOURCE_LOCK display ENVIRONMENT QT_QPA_PLATFORM=xcb)

add_test(NAME crashed_kernel.engine COMMAND test-gpu-engine ${only})
set_tests_properties(crashed_kernel.engine PROPERTIES ${on_the_card} DEPENDS crashed_kernel.window
    SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")

add_test(NAME crashed_kernel.child COMMAND warpshop-app-kernels-tests ${only})
set_tests_properties(crashed_kernel.child PROPERTIES ${on_the_card} DEPENDS crashed_kernel.window SKIP_RETURN_CODE 77
    TIMEOUT 600)
