find_package(CLI11 REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET vips exiv2 lcms2 libjpeg libtiff-4 libwebp libwebpmux zlib
                  libavif libjxl OpenEXR libxxhash lensfun pangocairo)
pkg_check_modules(DOWNLOAD REQUIRED IMPORTED_TARGET libcurl>=7.85 libcrypto)
include(decoders.cmake)

file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS files/*.cpp recipe/*.cpp batch/*.cpp marks/*.cpp shoot/*.cpp
     select/*.cpp timing/*.cpp kernels/*.cpp)
add_library(warpshop_app STATIC ${app_sources})
target_link_libraries(warpshop_app PUBLIC warpshop_gpu Qt6::Core Qt6::Gui PRIVATE decoder::raw decoder::heif
                      PkgConfig::CODECS PkgConfig::DOWNLOAD TBB::tbb)
# oneTBB has a function of that name.
target_compile_definitions(warpshop_app PRIVATE QT_NO_EMIT)

set(preset_folder ${PROJECT_SOURCE_DIR}/resources/presets)
file(GLOB presets CONFIGURE_DEPENDS ${preset_folder}/*.json)
qt_add_resources(warpshop_app presets PREFIX /presets BASE ${preset_folder} FILES ${presets})

file(GLOB_RECURSE kernel_texts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/prelude/*
     ${PROJECT_SOURCE_DIR}/resources/starters/*)
qt_add_resources(warpshop_app kernel_texts PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${kernel_texts})
# A build for this machine finds NVRTC in its own toolkit, which may be one that bootstrap fetched.
set(toolkit_libraries "")
if(WARPSHOP_HAS_CUDA AND NOT WARPSHOP_ALL_ARCHITECTURES)
  set(toolkit_libraries ${CUDAToolkit_LIBRARY_DIR}/)
endif()
set_property(SOURCE kernels/nvrtc.cpp PROPERTY COMPILE_DEFINITIONS "WARPSHOP_TOOLKIT_LIBRARIES=\"${toolkit_libraries}\"")

file(GLOB_RECURSE editor_sources CONFIGURE_DEPENDS render/*.cpp render/*.h document/*.cpp document/*.h autosave/*.cpp
     autosave/*.h)
add_library(warpshop_editor STATIC ${editor_sources})
set_target_properties(warpshop_editor PROPERTIES AUTOMOC ON)
target_link_libraries(warpshop_editor PUBLIC warpshop_app Qt6::Concurrent Qt6::OpenGL)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warpshop-cli ${cli_sources})
target_link_libraries(warpshop-cli PRIVATE warpshop_app CLI11::CLI11 TBB::tbb)
target_compile_definitions(warpshop-cli PRIVATE WARPSHOP_VERSION="${PROJECT_VERSION}")
# No pixel is touched here, and CLI11 takes long to optimise.
target_compile_options(warpshop-cli PRIVATE $<$<CONFIG:Release>:-O1>)

set(filter_folder ${PROJECT_SOURCE_DIR}/gpu/filters)
file(GLOB definitions CONFIGURE_DEPENDS ${filter_folder}/*/definition.md)
qt_add_resources(warpshop-cli definitions PREFIX /definitions BASE ${filter_folder}
                 FILES ${definitions} ${filter_folder}/conventions.md)
