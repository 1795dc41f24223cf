#include "app/timing/records.h"

#include <QFile>
#include <QTextStream>

#include "app/timing/csv_table.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

constexpr qint64 most_csv_bytes = 64 << 20;

/// Without the apostrophe that keeps a spreadsheet from running it.
QString text_in(const CsvRow& row, const char* column) {
    const QString text = row.value(column);
    return text.size() > 1 && text[0] == '\'' && QStringView(u"=+-@\t\r").contains(text[1]) ? text.mid(1) : text;
}

std::optional<double> number_in_row(const CsvRow& row, const char* column, double most = 1e9) {
    const std::string text = row.value(column).toStdString();
    if (trimmed(text).empty()) return std::nullopt;
    return std::get<double>(parse_value({.id = column, .label = {}, .help = {}, .max = most}, text));
}

Record parse_record(const CsvRow& row) {
    const auto whole = [&](const char* column, double most) {
        return static_cast<int>(number_in_row(row, column, most).value_or(0));
    };
    const auto time = [&](const char* column) { return number_in_row(row, column).value_or(0); };
    Record record{text_in(row, "image"),
                  text_in(row, "filter"),
                  text_in(row, "parameters").split(';', Qt::SkipEmptyParts),
                  text_in(row, "variant"),
                  text_in(row, "device"),
                  {whole("width", longest_side), whole("height", longest_side),
                   parse_format(row.value("format").toStdString()), row.value("alpha") == "yes"},
                  row.value("cache") == "hot" ? CacheState::hot : CacheState::cold,
                  whole("threads", 1e9),
                  whole("blocks", 2e9)};
    record.time.samples = whole("samples", 1e9);
    record.time.median = time("median_ms");
    record.time.minimum = time("min_ms");
    record.time.p95 = time("p95_ms");
    record.times_copy = number_in_row(row, "times_copy");
    record.is_wrong = row.value("status") == "wrong";
    record.was_throttled = row.value("throttled") == "yes";
    if (record.input.pixels() == 0 || record.time.median <= 0)
        throw UsageError("it needs a width, a height and a median");
    if (record.input.is_gray() && record.input.has_alpha) throw UsageError("a gray picture has no alpha");
    return record;
}

std::vector<Record> parse_records(const QString& text) {
    const std::vector<CsvRow> rows = parse_csv(text);
    std::vector<Record> records;
    for (const CsvRow& row : rows) {
        for (const char* column :
             {"filter", "parameters", "variant", "format", "width", "height", "cache", "median_ms"}) {
            if (!row.contains(column))
                throw UsageError(std::string("it has no column ") + column +
                                 "; a timing CSV has one, and commas between its cells");
        }
        try {
            if (row.value("kernel").isEmpty() && row.value("cache") != "live") records.push_back(parse_record(row));
        } catch (const UsageError& error) {
            throw UsageError("row " + std::to_string(&row - rows.data() + 2) + ": " + error.what());
        }
    }
    if (records.empty())
        throw UsageError("it holds no race or sweep; the times of the preview's frames cannot be repeated or compared");
    return records;
}

}  // namespace

Step Record::step() const {
    Step made(find_filter(filter.toStdString()));
    read_settings(made, parameters.join(',').toStdString());
    made.threads = threads;
    made.blocks = blocks;
    return made;
}

bool Record::measures(const Step& other, const std::string& except) const {
    return filter.toStdString() == other.filter->id &&
           std::ranges::all_of(other.filter->parameters, [&](const Parameter& parameter) {
               return parameter.id == except || parameters.contains(QString::fromStdString(
                                                    parameter.id + '=' + format_value(other.value(parameter.id))));
           });
}

std::optional<double> Record::value_of(const std::string& id) const {
    if (const int count = id == "threads" ? threads : id == "blocks" ? blocks : 0; count > 0) return count;
    for (const QString& setting : parameters) {
        if (setting.section('=', 0, 0).toStdString() == id) return setting.section('=', 1).toDouble();
    }
    return std::nullopt;
}

std::vector<Record> load_records(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw Error((path + ": " + file.errorString()).toStdString());
    try {
        const QByteArray bytes = file.read(most_csv_bytes + 1);
        if (bytes.size() > most_csv_bytes) throw UsageError("a timing CSV holds at most 64 MB");
        return parse_records(QTextStream(bytes).readAll());
    } catch (const UsageError& error) {
        throw UsageError(path.toStdString() + ": " + error.what());
    }
}

}  // namespace warpshop
