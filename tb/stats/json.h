#pragma once

#include <nlohmann/json_fwd.hpp>

namespace nandscope::tb {

/// Keeps its members in the order written. To look inside one, include <nlohmann/json.hpp>.
using Json = nlohmann::ordered_json;

/// 0 where there is nothing to divide by, so that no result is ever infinite or NaN.
template <class Part, class Whole>
double ratio(Part part, Whole whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace nandscope::tb
