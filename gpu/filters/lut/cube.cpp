#include "gpu/filters/lut/cube.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/core/error.h"
#include "gpu/core/text.h"
#include "gpu/core/value.h"

namespace warpshop::filters::lut {
namespace {

constexpr std::string_view blanks = " \t";

std::vector<float> numbers_in(std::string_view text, size_t count) {
    constexpr double largest = 1e30;
    std::vector<float> numbers;
    for (text = trimmed(text); !text.empty() && numbers.size() <= count;) {
        const std::string_view word = text.substr(0, text.find_first_of(blanks));
        const std::optional<double> number = read_number(word);
        if (!number || std::abs(*number) > largest)
            throw UsageError(in_quotes(word) + " is no number" +
                             (word.find(',') == std::string_view::npos ? "" : "; decimals take a point"));
        numbers.push_back(static_cast<float>(*number));
        text = trimmed(text.substr(word.size()));
    }
    if (numbers.size() != count)
        throw UsageError(count == 1 ? "it takes one number" : "it takes " + std::to_string(count) + " numbers");
    return numbers;
}

void read_size(std::string_view text, int most, Table& table) {
    const float size = numbers_in(text, 1)[0];
    if (table.size != 0) throw UsageError("the size is given twice");
    if (size < 2 || size > static_cast<float>(most) || size != std::floor(size))
        throw UsageError("the size must be a whole number from 2 to " + std::to_string(most));
    table.size = static_cast<int>(size);
}

void read_range(std::string_view text, Table& table) {
    const std::vector<float> ends = numbers_in(text, 2);
    table.low.fill(ends[0]);
    table.high.fill(ends[1]);
}

/// Others, such as TITLE, change no colour.
void read_keyword(std::string_view line, Cube& cube) {
    std::string keyword(line.substr(0, line.find_first_of(blanks)));
    const std::string_view rest = line.substr(keyword.size());
    for (char& letter : keyword) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    if (keyword == "LUT_1D_SIZE") read_size(rest, longest_curve, cube.curves);
    if (keyword == "LUT_3D_SIZE") read_size(rest, largest_cube, cube.lattice);
    if (keyword == "LUT_1D_INPUT_RANGE") read_range(rest, cube.curves);
    if (keyword == "LUT_3D_INPUT_RANGE") read_range(rest, cube.lattice);
    if (keyword == "DOMAIN_MIN" || keyword == "DOMAIN_MAX") {
        for (Table* table : {&cube.curves, &cube.lattice})
            std::ranges::copy(numbers_in(rest, 3), (keyword == "DOMAIN_MIN" ? table->low : table->high).begin());
    }
    if (keyword.starts_with("LUT_") && keyword.ends_with("_VIDEO_RANGE"))
        throw UsageError("the table is for video levels; export it for the full range");
}

size_t rows_of(const Cube& cube) {
    const auto side = static_cast<size_t>(cube.lattice.size);
    return cube.curves.size + side * side * side;
}

size_t rows_read(const Cube& cube) { return (cube.curves.entries.size() + cube.lattice.entries.size()) / 3; }

void read_row(std::string_view line, Cube& cube) {
    const std::vector<float> color = numbers_in(line, 3);
    if (rows_of(cube) == 0) throw UsageError("LUT_3D_SIZE or LUT_1D_SIZE must come before the table");
    if (rows_read(cube) == rows_of(cube))
        throw UsageError("the table has more than the " + std::to_string(rows_of(cube)) + " rows of its size");
    std::vector<float>& entries =
        (std::cmp_less(rows_read(cube), cube.curves.size) ? cube.curves : cube.lattice).entries;
    entries.insert(entries.end(), color.begin(), color.end());
}

}  // namespace

Cube parse_cube(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.find('\0') != std::string_view::npos)
        throw UsageError("a .cube file is plain or UTF-8 text, and this is not");
    Cube cube;
    size_t number = 0;
    try {
        while (!text.empty()) {
            ++number;
            const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
            text.remove_prefix(whole.size());
            text.remove_prefix(std::min<size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
            const std::string_view line = trimmed(whole.substr(0, whole.find('#')));
            if (line.empty()) continue;
            const bool is_keyword = std::isalpha(static_cast<unsigned char>(line.front())) != 0 && rows_read(cube) == 0;
            is_keyword ? read_keyword(line, cube) : read_row(line, cube);
        }
        if (rows_read(cube) < rows_of(cube))
            throw UsageError("the table ends after " + std::to_string(rows_read(cube)) + " of its " +
                             std::to_string(rows_of(cube)) + " rows");
    } catch (const UsageError& error) {
        throw UsageError("line " + std::to_string(number) + ": " + error.what());
    }
    if (rows_of(cube) == 0) throw UsageError("it has no LUT_3D_SIZE or LUT_1D_SIZE, so it is no .cube file");
    for (const Table* table : {&cube.curves, &cube.lattice}) {
        if (!std::ranges::equal(table->low, table->high, std::less()))
            throw UsageError("its domain's maximum must lie above its minimum");
    }
    return cube;
}

}  // namespace warpshop::filters::lut
