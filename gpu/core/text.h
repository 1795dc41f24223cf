#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpshop {

std::string_view trimmed(std::string_view text);
/// Keeps empty pieces.
std::vector<std::string_view> split_text(std::string_view text, char separator);
/// `a, b, c`.
std::string comma_list(const std::vector<std::string>& words);
/// In single quotes and of bounded length, for naming the user's text in a message.
std::string in_quotes(std::string_view text);

}  // namespace warpshop
