# The tests in which a kernel really crashes. They come after every other test with a window: on an H100 with driver 580,
# OpenGL stalls in later processes once a kernel has crashed, even in a child.
get_directory_property(window_tests DIRECTORY ../ui TESTS)
get_directory_property(manual_tests DIRECTORY ../docs TESTS)

# Further arguments are the tests that come before it.
function(add_window_test name suite)
  add_test(NAME ${name} COMMAND ${on_a_display} 1600x1000 $<TARGET_FILE:warpshop-window-tests> --gtest_filter=${suite}.*)
  set_tests_properties(${name} PROPERTIES ${on_the_card} DEPENDS "${ARGN}" SKIP_RETURN_CODE 77 TIMEOUT 600
      RESOURCE_LOCK display ENVIRONMENT QT_QPA_PLATFORM=xcb)
endfunction()

# The code panel's kernel crashes in a child. The drag's crashes in the process that draws, so it is the last window.
add_window_test(crashed_kernel.code_panel GpuCrashedKernelInTheCodePanel ${window_tests} ${manual_tests})
add_window_test(crashed_kernel.window GpuCrashedKernel crashed_kernel.code_panel)

set(only --gtest_filter=GpuCrashedKernel*)
add_test(NAME crashed_kernel.engine COMMAND test-gpu-engine ${only})
set_tests_properties(crashed_kernel.engine PROPERTIES ${on_the_card} DEPENDS crashed_kernel.window
    SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")

add_test(NAME crashed_kernel.child COMMAND warpshop-app-kernels-tests ${only})
set_tests_properties(crashed_kernel.child PROPERTIES ${on_the_card} DEPENDS crashed_kernel.window SKIP_RETURN_CODE 77
    TIMEOUT 600)
