#include <QCoreApplication>

#include "benchmark/drag_rows.h"
#include "benchmark/edit_rows.h"
#include "benchmark/gpu_rows.h"
#include "benchmark/job_rows.h"
#include "benchmark/range_rows.h"
#include "benchmark/raw_rows.h"
#include "benchmark/remove_rows.h"
#include "benchmark/select_rows.h"
#include "benchmark/tool_rows.h"

int main(int argc, char** argv) {
    using namespace warpshop;
    const QCoreApplication application(argc, argv);
    return run_sections({{"table", measure_table},
                         {"cliffs", measure_cliffs},
                         {"angles", measure_angles},
                         {"fastest", measure_fastest},
                         {"ranges", measure_ranges},
                         {"fusion", measure_fusion},
                         {"brush", measure_brush},
                         {"edit", measure_edit},
                         {"raw", measure_raw},
                         {"tools", measure_tools},
                         {"remove", measure_remove},
                         {"preview", nullptr, "preview"},
                         {"shoot", nullptr, "preview"},
                         {"cpu", nullptr, "cpu"},
                         {"select", measure_select},
                         {"drag", measure_drag},
                         {"job", measure_job},
                         {"batches", measure_batches}});
}
