#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace nandscope::ftl {

/// A set of logical units, which takes memory for each run of them.
class UnitRanges {
 public:
  void add(std::uint64_t first, std::uint64_t end) {
    if (first >= end) return;
    auto run = firsts_by_end_.lower_bound(first);
    for (; run != firsts_by_end_.end() && run->second <= end; run = firsts_by_end_.erase(run)) {
      first = std::min(first, run->second);
      end = std::max(end, run->first);
    }
    firsts_by_end_.emplace_hint(run, end, first);
  }

  bool contains(std::uint64_t unit) const {
    const auto run = firsts_by_end_.upper_bound(unit);
    return run != firsts_by_end_.end() && run->second <= unit;
  }

 private:
  std::map<std::uint64_t, std::uint64_t> firsts_by_end_;  // No two runs touch.
};

}  // namespace nandscope::ftl
