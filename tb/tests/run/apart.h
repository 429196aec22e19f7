#pragma once

#include <nlohmann/json.hpp>

#include <functional>

#include "tb/run/results.h"

namespace nandscope::tb {

using Settings = std::vector<std::string>;

inline Settings operator+(Settings first, const Settings& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

/// Does the work in a child process, so that one test can run many simulations. An exception or a crash comes
/// back as a result that holds only `errors`.
Json apart(const std::function<Json()>& work);

/// Simulates the defaults with these settings, and expects every check to hold.
Json run_with(const Settings& settings);

/// The sum of an object's or array's numbers.
double sum(const Json& numbers);

}  // namespace nandscope::tb
