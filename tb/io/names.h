// Matching what a user typed against a list of names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nandscope::tb {

/// Letter case does not matter, and `-` equals `_`.
bool same_name(std::string_view a, std::string_view b);

/// The name that `typed` most likely meant, or "" if none is close.
std::string nearest_name(std::string_view typed, const std::vector<std::string>& names);

/// The index of `typed`. Throws an InputError that gives the nearest name and the choices; `kind` is a word
/// such as "format".
std::size_t choose_name(std::string_view kind, std::string_view typed, const std::vector<std::string>& names);

/// The `name` member of each row of a table.
template <class Rows>
std::vector<std::string> names_of(const Rows& rows) {
  std::vector<std::string> names;
  names.reserve(std::size(rows));
  for (const auto& row : rows) names.emplace_back(row.name);
  return names;
}

}  // namespace nandscope::tb
