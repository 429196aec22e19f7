// What a sweep is to choose by. All errors are InputErrors.
#pragma once

#include <optional>
#include <vector>

#include "tb/output/sweep/study/metric.h"

namespace nandscope::tb {

/// A metric, under one load or under all.
struct Criterion {
  Metric metric;
  std::string load{};  ///< The name of a workload or another condition; empty for all.

  /// "IOPS under reads"
  std::string title() const { return load.empty() ? metric.title : metric.title + " under " + load; }
};

struct Limit : Criterion {
  /// As in `p99_99<1ms` or `reads:iops>=1M`.
  explicit Limit(std::string typed);
  bool admits(double value) const;

  std::string text;
  double bound = 0;
  bool below = false, at = false, above = false;  ///< Where a value may lie.
};

struct Goal {
  std::vector<Limit> limits;
  std::optional<Criterion> aim;

  bool empty() const { return limits.empty() && !aim; }
  /// Whether it asks for one design for all the loads, as it does once it names one, or for one for each.
  bool spans_loads() const;
};

/// A metric that is known to be better high or low, or any after `max:` or `min:`. `LOAD:` may go first.
Criterion aim_called(const std::string& typed);

}  // namespace nandscope::tb
