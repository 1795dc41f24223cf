cmake_minimum_required(VERSION 3.25)
project(Warpshop VERSION 0.2.0 LANGUAGES CXX)

option(WARPSHOP_CUDA "Build the CUDA kernels if there is a CUDA 12+ toolkit" ON)
option(WARPSHOP_ALL_ARCHITECTURES "Build kernels for every card from Turing on, for packages" OFF)
option(WARPSHOP_MERGE_SOURCES "Compile each folder's sources as one file: a faster full build, a slower edit" ON)
option(WARPSHOP_STRICT "Make warnings errors, as CI does" OFF)
option(BUILD_TESTING "Build the tests and the benchmark" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all")
# Under the sanitizers GCC misfires this warning on std::variant.
add_compile_options($<$<CONFIG:Sanitize>:-Wno-maybe-uninitialized>)
set(CMAKE_GLOBAL_AUTOGEN_TARGET ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")
# GCC 12 misfires this warning on "text" + std::string.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
if(WARPSHOP_STRICT)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()
# No program names the folder that it was built in.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.>)
include_directories(${PROJECT_SOURCE_DIR})

include(GNUInstallDirs)
include(gpu/cuda/toolkit.cmake)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Concurrent OpenGL OpenGLWidgets Widgets PrintSupport Svg)

add_subdirectory(gpu)
add_subdirectory(app)
add_subdirectory(ui)
add_subdirectory(installer)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(benchmark)
  add_subdirectory(tests)
endif()

if(WARPSHOP_MERGE_SOURCES)
  include(installer/merge_sources.cmake)
  merge_sources_by_folder(${PROJECT_SOURCE_DIR})
endif()
