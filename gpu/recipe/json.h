#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "gpu/core/value.h"

namespace warpshop {

using Json = nlohmann::json;
/// Its keys stay in the order in which people read them.
using WrittenJson = nlohmann::ordered_json;

/// The object in UTF-8 text; empty for any other value. Throws UsageError, giving the line, the column and the text
/// there, also for a key that an object has twice.
Json parse_json_object(std::string_view text);

/// A misspelt key must not pass for one that was left out. Throws UsageError.
void refuse_other_keys(const Json& object, const std::vector<std::string>& known);

/// Null where it is missing.
const Json& member(const Json& object, const std::string& key);
// These take null for missing, and throw UsageError for a value of another type.
const Json& array_at(const Json& object, const std::string& key);
const Json& object_at(const Json& object, const std::string& key);
std::string text_at(const Json& object, const std::string& key, const std::string& otherwise = {});
bool flag_at(const Json& object, const std::string& key, bool otherwise = false);
std::optional<double> number_at(const Json& object, const std::string& key);

/// A number, or the text that a step would take for it.
Value value_of(const Json& json);
/// A whole number has no point.
WrittenJson json_number(double number);
std::string one_line(const WrittenJson& json);

}  // namespace warpshop
