# Only `run` links these, with Clang. They are compiled here so that they keep up with the code.
file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
add_library(warpshop_fuzzers OBJECT ${fuzzers})
set_target_properties(warpshop_fuzzers PROPERTIES UNITY_BUILD OFF)
target_link_libraries(warpshop_fuzzers PRIVATE warpshop_app)
