find_package(Python REQUIRED COMPONENTS Interpreter)

foreach(label IN ITEMS cpu gpu)
  string(REPLACE cpu "not gpu" marks ${label})
  add_test(NAME python.${label} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -m ${marks} ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python.${label} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT_MODIFICATION
      "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/app/python;PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()
set_tests_properties(python.cpu PROPERTIES LABELS cpu)
set_tests_properties(python.gpu PROPERTIES ${on_the_card})
