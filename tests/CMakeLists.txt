find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

# Sets `result` to whether these sources have a suite named Gpu*, which needs a card.
function(has_gpu_suite result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${result} FALSE PARENT_SCOPE)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} tests REGEX "TEST[A-Z_]*\\(Gpu")
    if(tests)
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

set(on_a_display ${CMAKE_CURRENT_SOURCE_DIR}/display/run)
# Tests of free memory and of time limits need the card to themselves.
set(on_the_card LABELS gpu RUN_SERIAL TRUE)

foreach(suite IN ITEMS gpu prefetch app threads display ui fuzz docs installer crashed_kernel)
  add_subdirectory(${suite})
endforeach()
if(WARPSHOP_PYTHON)
  add_subdirectory(python)
endif()
