# QCustomPlot has no CMake package of its own, and each distribution names its Qt 6 build differently.
find_path(QCUSTOMPLOT_HEADERS qcustomplot.h REQUIRED)
find_library(QCUSTOMPLOT_LIBRARY NAMES QCustomPlotQt6 qcustomplot-qt6 NAMES_PER_DIR REQUIRED)
add_library(QCustomPlot UNKNOWN IMPORTED)
set_target_properties(QCustomPlot PROPERTIES IMPORTED_LOCATION ${QCUSTOMPLOT_LIBRARY}
                                             INTERFACE_INCLUDE_DIRECTORIES ${QCUSTOMPLOT_HEADERS})
