find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# With its parent on PYTHONPATH, this folder is the package.
set(package ${CMAKE_CURRENT_BINARY_DIR}/warpshop)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE core.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(_core PRIVATE warpshop_gpu)
target_compile_definitions(_core PRIVATE WARPSHOP_VERSION="${PROJECT_VERSION}")
# The CUDA runtime in here must not stand in for PyTorch's, nor theirs for it.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)

file(GLOB python_sources CONFIGURE_DEPENDS warpshop/*.py warpshop/*.pyi warpshop/py.typed)
add_custom_command(OUTPUT ${package}/_filters.pyi DEPENDS _core ${python_sources}
                   COMMAND ${CMAKE_COMMAND} -E copy ${python_sources} ${package}
                   COMMAND ${Python_EXECUTABLE} -B -m warpshop._stubs ${package}/_filters.pyi VERBATIM)
add_custom_target(warpshop-python ALL DEPENDS ${package}/_filters.pyi)

if(SKBUILD)
  # A wheel carries the three small libraries that few machines have, and their licences.
  install(TARGETS _core RUNTIME_DEPENDENCY_SET libraries LIBRARY DESTINATION warpshop)
  install(RUNTIME_DEPENDENCY_SET libraries PRE_INCLUDE_REGEXES "^lib(tbb|hwy|xxhash)\\." PRE_EXCLUDE_REGEXES .
          LIBRARY DESTINATION warpshop/lib)
  foreach(library IN ITEMS libtbb libhwy libxxhash nlohmann-json3)
    install(FILES /usr/share/doc/${library}-dev/copyright DESTINATION warpshop/licences RENAME ${library} OPTIONAL)
  endforeach()
  file(GLOB nanobind_licence ${nanobind_ROOT}/../../nanobind-*/licenses/LICENSE)
  install(FILES ${nanobind_licence} DESTINATION warpshop/licences RENAME nanobind)
  install(FILES ${package}/_filters.pyi DESTINATION warpshop)
endif()
