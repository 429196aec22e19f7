#pragma once

#include <nlohmann/json.hpp>

#include "tb/run/child.h"
#include "tb/run/results.h"

namespace nandscope::tb {

using Settings = std::vector<std::string>;

template <class Item>
std::vector<Item> operator+(std::vector<Item> first, const std::vector<Item>& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

/// Simulates the defaults with these settings, and expects every check to hold.
Json run_with(const Settings& settings);

/// The same on top of a preset.
Json run_on(const std::string& preset, const Settings& settings);

/// The sum of an object's or array's numbers.
double sum(const Json& numbers);

}  // namespace nandscope::tb
