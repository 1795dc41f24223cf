# Only `run` links these, with Clang. They are compiled here so that they keep up with the code.
file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
add_library(warpshop_fuzzers OBJECT ${fuzzers})
set_source_files_properties(${fuzzers} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(warpshop_fuzzers PRIVATE warpshop_app)
