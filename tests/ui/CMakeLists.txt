set(on_a_large_display ${on_a_display} 1600x1000)
set(window_test SKIP_RETURN_CODE 77 TIMEOUT 900 RESOURCE_LOCK display ENVIRONMENT QT_QPA_PLATFORM=xcb)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(warpshop_ui_test_support STATIC ${support_sources})
target_link_libraries(warpshop_ui_test_support PUBLIC warpshop_ui GTest::gtest Qt6::Test)

# One program for each folder. It runs on a display of its own; run by hand, it uses the one it is given.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders CMakeLists.txt support tour)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(program warpshop-${folder}-tests)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE warpshop_ui_test_support)
  set(command ${on_a_large_display} $<TARGET_FILE:${program}>)

  add_test(NAME ui.${folder} COMMAND ${command} --gtest_filter=-Gpu*)
  set_tests_properties(ui.${folder} PROPERTIES LABELS gui ${window_test})
  has_gpu_suite(needs_a_card ${sources})
  if(needs_a_card)
    add_test(NAME ui.${folder}.gpu COMMAND ${command} --gtest_filter=Gpu*-GpuCrashedKernel*)
    set_tests_properties(ui.${folder}.gpu PROPERTIES ${on_the_card} ${window_test})
  endif()
endforeach()

add_dependencies(warpshop-window-tests warpshop warpshop-cli)
qt_add_resources(warpshop-window-tests worked_example PREFIX /project BASE ${PROJECT_SOURCE_DIR}
                 FILES ${PROJECT_SOURCE_DIR}/docs/own-kernels.md)

file(GLOB_RECURSE released CONFIGURE_DEPENDS window/released/*)
qt_add_resources(warpshop-window-tests released PREFIX / BASE window FILES ${released})
