include(qcustomplot.cmake)
include(qscintilla.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/ui/main\\.cpp$")
add_library(warpshop_ui STATIC ${sources})
set_target_properties(warpshop_ui PROPERTIES AUTOMOC ON)
target_link_libraries(warpshop_ui PUBLIC warpshop_editor Qt6::Concurrent Qt6::Widgets Qt6::OpenGLWidgets
                                         Qt6::PrintSupport Qt6::Svg QCustomPlot QScintilla)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
file(GLOB styles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*.qss)
qt_add_resources(warpshop_ui appearance PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons} ${styles})

# The window shows each variant's source.
file(GLOB_RECURSE filter_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/gpu/filters/*)
qt_add_resources(warpshop_ui filter_sources PREFIX / BASE ${PROJECT_SOURCE_DIR}/gpu FILES ${filter_sources})

file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*)
qt_add_resources(warpshop_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}/docs FILES ${manual})

add_executable(warpshop main.cpp)
target_link_libraries(warpshop PRIVATE warpshop_ui)
target_compile_definitions(warpshop PRIVATE WARPSHOP_VERSION="${PROJECT_VERSION}")
