# QScintilla has no CMake package. Its headers lie beside Qt's.
get_target_property(qt_headers Qt6::Core INTERFACE_INCLUDE_DIRECTORIES)
find_path(QSCINTILLA_HEADERS Qsci/qsciscintilla.h HINTS ${qt_headers} PATH_SUFFIXES qt6 REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
add_library(QScintilla UNKNOWN IMPORTED)
set_target_properties(QScintilla PROPERTIES IMPORTED_LOCATION ${QSCINTILLA_LIBRARY}
                                            INTERFACE_INCLUDE_DIRECTORIES ${QSCINTILLA_HEADERS})
