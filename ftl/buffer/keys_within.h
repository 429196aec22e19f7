#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace nandscope::ftl {

/// The keys of a hash map from `first` to before `end`, in order. It goes through the range or through the
/// map, whichever is shorter.
template <class Map>
std::vector<std::uint64_t> keys_within(const Map& map, std::uint64_t first, std::uint64_t end) {
  std::vector<std::uint64_t> keys;
  if (end <= first + map.capacity()) {
    for (std::uint64_t key = first; key < end; ++key) {
      if (map.contains(key)) keys.push_back(key);
    }
    return keys;
  }
  for (const auto& [key, value] : map) {
    if (key >= first && key < end) keys.push_back(key);
  }
  std::sort(keys.begin(), keys.end());
  return keys;
}

}  // namespace nandscope::ftl
