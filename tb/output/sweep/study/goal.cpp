#include "tb/output/sweep/study/goal.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <utility>

#include "hw/base/require.h"
#include "tb/io/names.h"
#include "tb/io/words.h"

namespace nandscope::tb {
namespace {

/// What stands before the last colon, if there is one, and what stands after it.
std::pair<std::string, std::string> split_at_colon(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos) return {"", stripped(text)};
  return {stripped(text.substr(0, colon)), stripped(text.substr(colon + 1))};
}

}  // namespace

Limit::Limit(std::string typed) : text(std::move(typed)) {
  const auto [name, rest] = split_at_colon(text);
  const std::size_t begin = rest.find_first_of("<=>");
  const std::size_t end = rest.find_first_not_of("<=>", begin);
  require(
      begin > 0 && end != std::string::npos,
      "'{}' is no limit: expected a form such as 'p99_99<1ms' or 'WORKLOAD:iops>=500k', in quotes for the "
      "shell",
      text);
  const std::string relation = rest.substr(begin, end - begin);
  choose_name("relation", relation, {"<", "<=", "=", "==", ">=", ">"});
  below = absl::StrContains(relation, '<');
  at = absl::StrContains(relation, '=');
  above = absl::StrContains(relation, '>');
  load = name;
  metric = metric_called(stripped(rest.substr(0, begin)));
  bound = metric.parse(stripped(rest.substr(end)));
}

bool Limit::admits(double value) const {
  return (below && value < bound) || (at && value == bound) || (above && value > bound);
}

bool Goal::spans_loads() const {
  const auto is_bound = [](const Criterion& criterion) { return !criterion.load.empty(); };
  return (aim && is_bound(*aim)) || std::any_of(limits.begin(), limits.end(), is_bound);
}

Criterion aim_called(const std::string& typed) {
  const auto [before, name] = split_at_colon(typed);
  const auto [load, way] = split_at_colon(before);
  const bool most = same_name(way, "max"), least = same_name(way, "min");
  Criterion aim{metric_called(name), most || least ? load : before};
  if (most || least) aim.metric.better = most ? Metric::Better::more : Metric::Better::less;
  require(aim.metric.better != Metric::Better::unknown,
          "say which way {0} is best: --best {1}max:{0} or --best {1}min:{0}", name,
          before.empty() ? "" : before + ':');
  return aim;
}

}  // namespace nandscope::tb
