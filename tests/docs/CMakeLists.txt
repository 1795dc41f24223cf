file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})

add_test(NAME docs.fences_and_links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_pages ${pages})
set_tests_properties(docs.fences_and_links PROPERTIES LABELS cpu)

# Further arguments are the test's properties.
function(add_page_test page fence label)
  file(STRINGS ${page} blocks REGEX "^ *```${fence}$")
  if(blocks)
    cmake_path(GET page STEM name)
    add_test(NAME docs.${name}.${label}
             COMMAND ${on_a_display} 1280x1024 ${CMAKE_CURRENT_SOURCE_DIR}/run_page ${page} ${fence})
    set_tests_properties(docs.${name}.${label} PROPERTIES ${ARGN} SKIP_RETURN_CODE 77 TIMEOUT 300
        RESOURCE_LOCK display ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  endif()
endfunction()

foreach(page IN LISTS pages)
  add_page_test(${page} "sh" gui LABELS gui)
  add_page_test(${page} "sh gpu" gpu ${on_the_card})
endforeach()
