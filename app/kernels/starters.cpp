#include "app/kernels/starters.h"

#include <QDir>
#include <QRegularExpression>

#include "app/files/atomic_file.h"
#include "gpu/core/image.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

QString pixel_type(PixelFormat format) {
    constexpr std::array types{"uchar", "ushort", "float", "uchar4", "ushort4", "float4"};
    return types.at(static_cast<size_t>(format));
}

QString parameter_comments(const Filter& filter) {
    std::string lines;
    for (const Parameter& parameter : filter.parameters) {
        if (parameter.is_free_text()) continue;
        lines += "// p." + parameter.id + ": " +
                 (parameter.type == ParameterType::choice   ? "counts from 0 through " + comma_list(parameter.choices)
                  : parameter.type == ParameterType::points ? "its count, and at[i].x and at[i].y"
                  : parameter.type == ParameterType::color  ? "its red, green and blue, from 0 to 1"
                  : parameter.type == ParameterType::spots  ? "its count, and at[i].x, .y, .radius, .from_x and .from_y"
                                                            : describe_range(parameter)) +
                 '\n';
    }
    return QString::fromStdString(lines);
}

Starter outline(const Step& step, const ImageInfo& input) {
    const PixelFormat output = output_info(bare(step), input).format;
    const QString text = QString(R"(/* {"variant": "mine", "of": "%1", "format": "%2", "block": [32, 8]} */

// It must give what `warpshop-cli filters %1` defines. Until it does, the check says which pixels are wrong.
%3__global__ void kernel(Image<const %4> in, Image<%5> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    out.row(y)[x] = %6;
}
)")
                             .arg(QString::fromStdString(step.filter->id), QString::fromUtf8(format_name(input.format)),
                                  parameter_comments(*step.filter), pixel_type(input.format), pixel_type(output),
                                  output == input.format ? "in.at(x, y)" : "{}");
    return {"outline", parse_kernel_file("outline.cu", text)};
}

bool is_taken(const KernelFile& file, const std::string& id) {
    if (!file.is_variant()) return look_up_filter(id) != nullptr;
    return std::ranges::count(find_filter(file.of)->variants, id, &Variant::id) > 0;
}

}  // namespace

std::vector<Starter> all_starters() {
    std::vector<Starter> starters;
    for (const QString& path : kernel_files_in(":/starters")) {
        starters.push_back({QFileInfo(path).completeBaseName(), parse_kernel_file(path, read_kernel_text(path))});
    }
    // A point filter's two textbook variants differ only in how they share out the pixels.
    for (const QString& path : kernel_files_in(":/starters/points")) {
        for (const QString way : {"chunked", "grid-stride"}) {
            const QString text = read_kernel_text(path) + '\n' + read_kernel_text(":/starters/points/" + way + ".cuh");
            starters.push_back({QFileInfo(path).completeBaseName() + '-' + way, parse_kernel_file(path, text)});
        }
    }
    return starters;
}

std::vector<Starter> filter_starters() {
    std::vector<Starter> starters = all_starters();
    std::erase_if(starters, [](const Starter& starter) { return starter.file.is_variant(); });
    return starters;
}

std::vector<Starter> variant_starters(const Step& step, const ImageInfo& input) {
    std::vector<Starter> starters = all_starters();
    std::erase_if(starters, [&](const Starter& starter) {
        return starter.file.of != step.filter->id || starter.file.format != input.format ||
               (starter.file.needs_opaque && input.has_alpha);
    });
    starters.push_back(outline(step, input));
    return starters;
}

QString install_starter(const Starter& starter, const QString& folder) {
    if (!QDir().mkpath(folder)) throw Error("cannot make the folder " + folder.toStdString());
    const KernelFile& file = starter.file;
    for (int number = 1;; ++number) {
        const QString suffix = number == 1 ? QString() : '-' + QString::number(number);
        const QString id = QString::fromStdString(file.id) + suffix;
        const QString path =
            folder + '/' + (file.is_variant() ? QString::fromStdString(file.of) + '-' : QString()) + id + ".cu";
        if (QFileInfo::exists(path) || is_taken(file, id.toStdString())) continue;
        static const QRegularExpression names(R"re(("(?:filter|variant|label)": "[^"]*)")re");
        const QByteArray text = QString(file.text).replace(names, "\\1" + suffix + '"').toUtf8();
        write_atomically(
            path, [&](QIODevice& device) { write_all(device, text); }, FileVersion());
        return path;
    }
}

}  // namespace warpshop
