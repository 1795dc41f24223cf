#pragma once

#include <QStringList>

#include "gpu/bench/measurement.h"

namespace warpshop {

/// A race's measurement as a timing CSV holds it, perhaps from another machine.
struct Record {
    QString image;
    QString filter;
    /// Such as `radius=14`.
    QStringList parameters;
    QString variant;
    QString device;
    ImageInfo input;
    CacheState cache = CacheState::cold;
    int threads = 0;
    int blocks = 0;
    Statistics time = {};
    std::optional<double> times_copy = {};
    bool is_wrong = false;
    bool was_throttled = false;

    /// With the variant `auto`. Throws UsageError where this Warpshop has no such filter or value.
    Step step() const;
    /// Whether it is of this filter with these values, whatever the variant. `except` is a parameter that may differ.
    bool measures(const Step& other, const std::string& except = {}) const;
    /// Of a parameter, a constant, `threads` or `blocks`.
    std::optional<double> value_of(const std::string& id) const;
};

/// Leaves out the rows of single launches and of the preview's frames. Throws Error, naming the file, if none is left.
std::vector<Record> load_records(const QString& path);

}  // namespace warpshop
