#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nandscope::tb {

using TextRows = std::vector<std::vector<std::string>>;

/// Lines up the rows for a terminal. `align` has a `<` or `>` for each column; the last one repeats.
std::string text_table(const TextRows& rows, std::string_view align = "<", std::string_view indent = "  ");

}  // namespace nandscope::tb
