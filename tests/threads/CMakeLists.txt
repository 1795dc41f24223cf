# The hand-over between the UI and the render worker, under ThreadSanitizer in every preset. It links neither oneTBB
# nor OpenGL, whose own synchronisation the sanitizer cannot see.
add_executable(test-threads hand_over_test.cpp)
target_compile_options(test-threads PRIVATE -O1 -g1 -fno-sanitize=all -fsanitize=thread)
target_link_options(test-threads PRIVATE -fno-sanitize=all -fsanitize=thread)
target_link_libraries(test-threads PRIVATE GTest::gtest_main)
# GCC 12's and 13's sanitizer cannot map its shadow under the wider address randomisation of newer kernels.
add_test(NAME threads COMMAND setarch --addr-no-randomize $<TARGET_FILE:test-threads>)
set_tests_properties(threads PROPERTIES LABELS cpu TIMEOUT 120)
