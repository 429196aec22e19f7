#pragma once

#include <array>
#include <map>

#include "tb/monitors/stats/json.h"
#include "tb/output/sweep/analysis/estimate.h"
#include "tb/output/sweep/study/metric.h"
#include "tb/output/sweep/study/plan.h"

namespace nandscope::tb {

/// For people. What is relative to a baseline is a share, whatever the metric's own unit.
std::string estimate_text(Estimate value, Metric metric, bool relative);

/// The numbers of every point of a plan. Those that it lacks, and all of a point that failed, are NaN.
class Outcome {
 public:
  /// The results that are names, and their paths.
  enum Word : std::uint8_t { bottleneck, state };
  static constexpr std::array word_paths{"bottleneck.resource", "steady_state.verdict"};

  explicit Outcome(const Plan& plan);

  /// One of these for each point, in order.
  void add(const Json& result);
  void add_failure(std::string reason);

  const Plan& plan() const { return plan_; }
  /// The paths of the numbers that any point has, in the order of the results.
  const std::vector<std::string>& paths() const { return paths_; }
  double number(std::size_t point, const std::string& path) const;
  /// Empty if the point passed.
  const std::string& failure(std::size_t point) const { return points_[point].failure; }
  /// What its run remarked on, such as a trace that was packed.
  const std::vector<std::string>& notes(std::size_t point) const { return points_[point].notes; }
  /// Empty if it failed.
  const std::string& word(std::size_t point, Word which) const { return points_[point].words[which]; }
  /// Those of the cell's seeds, as in "bus or dies".
  std::string words(std::size_t cell, Word which) const;

  /// What the cell's workload is judged by.
  Metric judge(std::size_t cell) const;
  /// Such as "scheme=dcs", or empty if there is no baseline.
  std::string baseline_name() const;
  std::size_t baseline_of(std::size_t cell) const;
  /// Over the seeds, of the mean of the cells. If `relative`, each point is first divided by its baseline
  /// with the same seed, which cancels most of the noise. Points that lack the metric are left out; one that
  /// failed makes it NaN.
  Estimate measure(const std::vector<std::size_t>& cells, const Metric& metric, bool relative) const;

  /// Whether the axis changed no result: none but the configuration differs along it.
  bool is_inert(std::size_t axis) const;

 private:
  struct Point {
    std::vector<double> numbers;  // By column.
    std::uint64_t digest = 0;
    std::string failure;
    std::array<std::string, word_paths.size()> words;
    std::vector<std::string> notes;
  };

  const Plan& plan_;
  std::vector<std::pair<std::size_t, std::size_t>> baseline_;  // Axes and positions.
  std::vector<std::string> paths_;
  std::map<std::string, std::size_t> columns_;
  std::vector<Point> points_;
};

}  // namespace nandscope::tb
