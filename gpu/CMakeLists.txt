find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(WARPSHOP_HAS_CUDA)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cu)
  list(FILTER sources EXCLUDE REGEX "/gpu/cuda/absent\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/gpu/cuda/")
  list(APPEND sources cuda/absent.cpp)
endif()

# A filter's point.h holds its formulas, which is all that it takes to be fused and vectorised.
file(GLOB point_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} filters/*/point.h)
list(TRANSFORM point_headers REPLACE ".+" "#include \"\\0\"" OUTPUT_VARIABLE includes)
list(TRANSFORM point_headers REPLACE "gpu/filters/(.+)/point.h" "\\1::Formulas()" OUTPUT_VARIABLE formulas)
list(JOIN includes "\n" includes)
list(JOIN formulas ", " formulas)
file(CONFIGURE OUTPUT generated/point_formulas.h
     CONTENT "#pragma once\n${includes}\n#define WARPSHOP_POINT_FORMULAS ${formulas}\n")

add_library(warpshop_gpu STATIC ${sources} ${kernels})
target_include_directories(warpshop_gpu PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(warpshop_gpu PUBLIC nlohmann_json::nlohmann_json
                      PRIVATE TBB::tbb PkgConfig::HIGHWAY PkgConfig::XXHASH ${CMAKE_DL_LIBS})
# A fused multiply-add would change results that are defined as a float32 product.
target_compile_options(warpshop_gpu PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
if(WARPSHOP_HAS_CUDA)
  target_compile_definitions(warpshop_gpu PRIVATE WARPSHOP_HAS_CUDA)
  target_link_libraries(warpshop_gpu PRIVATE CUDA::cudart_static)

  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "(.+)-real" "sm_\\1" OUTPUT_VARIABLE architectures)
  list(TRANSFORM architectures REPLACE "(.+)-virtual" "PTX compute_\\1")
  list(JOIN architectures ", " architectures)
  set_property(SOURCE cuda/device.cpp PROPERTY COMPILE_DEFINITIONS "WARPSHOP_ARCHITECTURES=\"${architectures}\"")
endif()
