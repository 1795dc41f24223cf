# warpshop-benchmark starts the other two programs, so that its GPU rows need neither OpenCV nor widgets.
add_library(warpshop_benchmark STATIC report.cpp sections.cpp)
target_link_libraries(warpshop_benchmark PUBLIC warpshop_app)

add_executable(warpshop-benchmark main.cpp chart.cpp drag_rows.cpp edit_rows.cpp gpu_rows.cpp job_rows.cpp raw_rows.cpp tool_rows.cpp
               kernel_bench.cpp landscape.cpp range_rows.cpp select_rows.cpp remove_rows.cpp)
target_link_libraries(warpshop-benchmark PRIVATE warpshop_benchmark warpshop_editor)

add_executable(warpshop-benchmark-preview preview_main.cpp preview_latency.cpp shoot_rows.cpp)
target_link_libraries(warpshop-benchmark-preview PRIVATE warpshop_benchmark warpshop_ui)

# Debian ships OpenCV's CMake package only with all of its modules.
find_path(OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE opencv_core)
find_library(OPENCV_IMGPROC opencv_imgproc)
if(OPENCV_HEADERS AND OPENCV_CORE AND OPENCV_IMGPROC)
  find_package(TBB REQUIRED)
  add_executable(warpshop-benchmark-cpu cpu_main.cpp opencv_peer.cpp)
  target_include_directories(warpshop-benchmark-cpu SYSTEM PRIVATE ${OPENCV_HEADERS})
  target_link_libraries(warpshop-benchmark-cpu PRIVATE warpshop_benchmark TBB::tbb ${OPENCV_IMGPROC} ${OPENCV_CORE})
endif()
