#pragma once

#include "tb/io/text_table.h"
#include "tb/output/sweep/analysis/outcome.h"

namespace nandscope::tb {

/// A figure's numbers for one group of workloads and one metric.
struct Panel {
  std::string group;
  std::string baseline_name;  ///< What the numbers are relative to, if they are.
  std::string scope;          ///< Where they were taken, and what they are averaged over.
  Metric metric;
  bool relative = false;
  std::string x_axis;
  bool numeric = false;  ///< Whether the xs rise, so that a line may join them.
  std::vector<std::string> xs;
  bool with_average = false;  ///< Whether the last x is the average of the others.
  std::string series_axis;    ///< Empty if the one series is the metric.
  std::string baseline;       ///< The series that the others are compared with, if any.
  std::vector<std::string> series;
  std::vector<std::vector<Estimate>> values;            ///< By series, then by x.
  std::vector<Estimate> averages;                       ///< Of each series, over the xs.
  bool xs_are_loads = false, series_are_loads = false;  ///< If so, none of them is better than another.
  std::optional<Metric> against;
  std::vector<std::vector<Estimate>> places;  ///< As `values`, of that metric.

  /// What the numbers are.
  std::string title() const;
  std::size_t own_xs() const { return xs.size() - with_average; }
  std::string text(std::size_t of_series, std::size_t x) const {
    return estimate_text(values[of_series][x], metric, relative);
  }
};

/// None if the sweep has no workload of the figure's groups. Groups with the same numbers share a panel.
std::vector<Panel> panels_of(const Figure& figure, const Outcome& outcome);

/// One table of a figure's panels, with a row for each x and a column for each metric and series.
TextRows joined(const std::vector<Panel>& panels);

/// A figure for each varied axis, for sweeps that describe none and for exploring any other metric.
/// With no metric, they show what each workload is judged by.
std::vector<Figure> figures_by_axis(const Plan& plan, const std::string& metric);

}  // namespace nandscope::tb
