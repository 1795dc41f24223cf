include(GoogleTest)

# A program for each folder: filters/ becomes test-gpu-filters. Suites named Gpu* need a card.
file(GLOB all_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM all_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  set(program test-gpu-${folder})
  file(GLOB sources ${folder}/*.cpp)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE warpshop_gpu GTest::gtest_main)
  gtest_discover_tests(${program} TEST_FILTER "-Gpu*" NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES LABELS cpu)
  gtest_discover_tests(${program} TEST_FILTER "Gpu*-GpuCrashedKernel*" NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                       PROPERTIES ${on_the_card})
endforeach()

if(WARPSHOP_HAS_CUDA)
  target_compile_definitions(test-gpu-engine PRIVATE WARPSHOP_HAS_CUDA)
  target_link_libraries(test-gpu-engine PRIVATE CUDA::cudart_static)
endif()
