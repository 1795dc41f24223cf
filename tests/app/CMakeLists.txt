add_library(warpshop_app_test_main STATIC main.cpp)
target_link_libraries(warpshop_app_test_main PUBLIC warpshop_app GTest::gtest Qt6::Test)

# One program for each folder. The files of a folder's `data` are its resources under `:/data`.
set(editor_folders autosave document render)
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  set(program warpshop-app-${folder}-tests)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE warpshop_app_test_main)
  if(folder IN_LIST editor_folders)
    target_link_libraries(${program} PRIVATE warpshop_editor)
  endif()
  file(GLOB data CONFIGURE_DEPENDS ${folder}/data/*)
  if(data)
    qt_add_resources(${program} ${folder}_data PREFIX / BASE ${folder} FILES ${data})
  endif()

  add_test(NAME app.${folder} COMMAND ${program} --gtest_filter=-Gpu*)
  set_tests_properties(app.${folder} PROPERTIES LABELS cpu SKIP_RETURN_CODE 77 TIMEOUT 600)
  has_gpu_suite(needs_a_card ${sources})
  if(needs_a_card)
    add_test(NAME app.${folder}.gpu COMMAND ${program} --gtest_filter=Gpu*)
    set_tests_properties(app.${folder}.gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 TIMEOUT 600)
  endif()
endforeach()

add_dependencies(warpshop-app-cli-tests warpshop-cli)
add_dependencies(warpshop-app-kernels-tests warpshop-cli)
qt_add_resources(warpshop-app-cli-tests manual PREFIX /project BASE ${PROJECT_SOURCE_DIR}
                 FILES ${PROJECT_SOURCE_DIR}/docs/filters.md ${PROJECT_SOURCE_DIR}/docs/command-line.md
                       ${PROJECT_SOURCE_DIR}/app/cli/man/warpshop-cli.1 ${PROJECT_SOURCE_DIR}/app/cli/completion.bash)

find_package(ZLIB REQUIRED)
target_link_libraries(warpshop-app-files-tests PRIVATE ZLIB::ZLIB)
