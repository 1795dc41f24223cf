# A dropped prefetch changes no pixel, only the speed, so this reads the machine code.
add_library(warpshop_prefetch_probe OBJECT probe.cpp)
target_link_libraries(warpshop_prefetch_probe PRIVATE warpshop_gpu)

add_test(NAME prefetch.survives_optimisation
         COMMAND ${CMAKE_OBJDUMP} --disassemble $<TARGET_OBJECTS:warpshop_prefetch_probe>)
set_tests_properties(prefetch.survives_optimisation PROPERTIES LABELS cpu PASS_REGULAR_EXPRESSION "\tprefetcht1 ")
