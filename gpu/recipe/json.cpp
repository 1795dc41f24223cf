#include "gpu/recipe/json.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

[[noreturn]] void refuse_at(std::string_view text, size_t place, const std::string& cause) {
    const std::string_view before = text.substr(0, place);
    const auto begins_a_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; };
    const auto column = std::ranges::count_if(before.substr(before.rfind('\n') + 1), begins_a_character) + 1;
    const std::string_view there = trimmed(text.substr(before.size(), text.find('\n', place) - place));
    throw UsageError("line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
                     std::to_string(column) + ": " + cause + (there.empty() ? "" : ", at " + in_quotes(there)));
}

/// Finds what the library would take without a word, and puts its refusals in people's terms.
class Proofreader : public nlohmann::json_sax<Json> {
public:
    explicit Proofreader(std::string_view text) : text_(text), stream_(std::string(text)) {}
    void read() { Json::sax_parse(stream_, this); }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*digits*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(size_t /*size*/) override { return open(); }
    bool start_array(size_t /*size*/) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        if (keys_.back().insert(name).second) return true;
        refuse_at(text_, text_.rfind('"', reached() - 2), "the key " + in_quotes(name) + " is given twice");
    }

    bool parse_error(size_t end, const std::string& token, const Json::exception& error) override {
        const bool is_text = token.size() > 1 && token.size() <= end && token.front() == '"' && token.back() == '"';
        const size_t place = std::min(end - (is_text ? token.size() : 1), text_.size());
        const auto refuse_if_at = [&](std::initializer_list<std::string_view> slips, size_t at, const char* cause) {
            for (const std::string_view slip : slips) {
                if (text_.substr(place).starts_with(slip))
                    refuse_at(text_, at, std::string("not valid JSON: ") + cause);
            }
        };
        refuse_if_at({"/", "#"}, place, "JSON has no comments");
        refuse_if_at({"'", "“", "”", "„", "‘", "’", "«", "»"}, place, "JSON takes only straight double quotes");
        const size_t previous = text_.substr(0, place).find_last_not_of(" \t\r\n");
        if (previous != std::string_view::npos && text_[previous] == ',')
            refuse_if_at({"}", "]"}, previous, "JSON takes no comma after the last item");
        const std::string_view said = error.what();
        const std::string_view cause = said.substr(0, said.find("; last read"));
        const size_t dash = cause.find(" - ");
        refuse_at(text_, place,
                  "not valid JSON: " +
                      std::string(dash == std::string_view::npos ? "a number is too large" : cause.substr(dash + 3)));
    }

private:
    size_t reached() { return static_cast<size_t>(stream_.tellg()); }

    bool open() {
        constexpr size_t deepest = 64;
        if (keys_.size() == deepest) refuse_at(text_, reached() - 1, "the JSON is nested too deeply");
        keys_.emplace_back();
        return true;
    }
    bool close() {
        keys_.pop_back();
        return true;
    }

    std::string_view text_;
    std::istringstream stream_;
    /// Of each object or array that is open.
    std::vector<std::set<std::string>> keys_;
};

const Json& typed_member(const Json& object, const std::string& key, bool (Json::*is_right)() const noexcept,
                         const char* wanted) {
    const Json& value = member(object, key);
    if (!value.is_null() && !(value.*is_right)()) throw UsageError('"' + key + "\" must be " + wanted);
    return value;
}

}  // namespace

Json parse_json_object(std::string_view text) {
    if (trimmed(text).empty()) throw UsageError("the recipe is empty");
    Proofreader(text).read();
    Json json = Json::parse(text);
    return json.is_object() ? std::move(json) : Json::object();
}

void refuse_other_keys(const Json& object, const std::vector<std::string>& known) {
    if (!object.is_object()) return;
    for (const auto& entry : object.items()) {
        if (std::ranges::count(known, entry.key()) == 0)
            throw UsageError("unknown key " + in_quotes(entry.key()) + "; the keys are " + comma_list(known));
    }
}

const Json& member(const Json& object, const std::string& key) {
    static const Json missing;
    const auto found = object.find(key);
    return found == object.end() ? missing : *found;
}

const Json& array_at(const Json& object, const std::string& key) {
    return typed_member(object, key, &Json::is_array, "an array");
}

const Json& object_at(const Json& object, const std::string& key) {
    return typed_member(object, key, &Json::is_object, "an object");
}

std::string text_at(const Json& object, const std::string& key, const std::string& otherwise) {
    const Json& value = typed_member(object, key, &Json::is_string, "text");
    return value.is_null() ? otherwise : value.get<std::string>();
}

bool flag_at(const Json& object, const std::string& key, bool otherwise) {
    const Json& value = typed_member(object, key, &Json::is_boolean, "true or false");
    return value.is_null() ? otherwise : value.get<bool>();
}

std::optional<double> number_at(const Json& object, const std::string& key) {
    const Json& value = typed_member(object, key, &Json::is_number, "a number");
    return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

Value value_of(const Json& json) {
    if (json.is_number()) return json.get<double>();
    if (json.is_boolean()) return json.get<bool>() ? "on" : "off";
    if (json.is_string()) return json.get<std::string>();
    if (!json.is_array()) return json.is_object() ? "{...}" : "null";
    Points points;
    for (const Json& pair : json) {
        if (!pair.is_array() || pair.size() != 2 || !pair[0].is_number() || !pair[1].is_number()) return "[...]";
        points.push_back({pair[0].get<double>(), pair[1].get<double>()});
    }
    return format_value(points);
}

WrittenJson json_number(double number) {
    constexpr double exactly_held = 1e15;
    if (number == std::trunc(number) && std::abs(number) < exactly_held) return static_cast<int64_t>(number);
    return number;
}

std::string one_line(const WrittenJson& json) {
    // The library sets a space after a colon or a comma only where it breaks the lines.
    std::string line;
    for (const char letter : json.dump(0, ' ', false, WrittenJson::error_handler_t::replace)) {
        if (letter != '\n') line += letter;
        if (letter == '\n' && line.back() == ',') line += ' ';
    }
    return line;
}

}  // namespace warpshop
