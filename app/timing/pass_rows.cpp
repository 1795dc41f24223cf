#include "app/timing/pass_rows.h"
#include <QStringList>

namespace warpshop {

TimingRow pass_row(const PassTiming& pass, std::span<const Step> steps, const std::string& device) {
    TimingRow row{{}, summarize_runs(bare(steps[pass.steps.front()]), pass.input, device, {pass.timing})};
    row.measurement.step.variant = pass.variant;
    row.measurement.output = pass.output;
    if (pass.name == row.measurement.step.filter->id) return row;
    row.pass = pass.name;
    const QStringList fused = QString::fromStdString(pass.name).split('+');
    for (const size_t index : pass.steps) {
        if (fused.contains(steps[index].filter->id.c_str())) row.fused_steps.push_back(bare(steps[index]));
    }
    return row;
}

QString pass_label(const PassTiming& pass) {
    QString numbers = QString::number(pass.steps.front() + 1);
    if (pass.steps.size() > 1) numbers += QStringLiteral("–%1").arg(pass.steps.back() + 1);
    return numbers + ' ' + QString::fromStdString(pass.name);
}

}  // namespace warpshop
