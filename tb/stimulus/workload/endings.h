// Ends that depend on how a run goes: `until_steady` and `ends_phase`.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "tb/stimulus/workload/options.h"
#include "tb/stimulus/workload/source.h"

namespace nandscope::tb {

/// Samples a stream's rate, and judges the last window of samples as fio does.
class SteadyWatch {
 public:
  explicit SteadyWatch(const WorkloadOptions& options);

  /// Counts a request. Times are from the stream's beginning.
  void add(Time time, std::uint64_t bytes);
  bool reached() const { return reached_; }

 private:
  bool is_steady() const;

  SteadyTest test_;
  Time interval_, sample_start_;
  std::size_t samples_in_window_;
  std::deque<double> samples_;
  double sum_ = 0;  // Of the sample under way.
  bool reached_ = false;
};

/// What the sources of one run share in order to end together.
class Endings {
 public:
  /// Call for every stream before the first watch().
  void expect(const WorkloadOptions& options);

  /// The same source, if nothing may end it early. The copies of a `stream` are judged together. `timed` says
  /// whether the host keeps to the times of its requests.
  std::unique_ptr<Source> watch(std::unique_ptr<Source> source, const WorkloadOptions& options,
                                std::uint32_t stream, bool timed);

 private:
  std::map<std::uint32_t, std::shared_ptr<Time>> phase_ends_;
  std::map<std::uint32_t, std::shared_ptr<SteadyWatch>> watches_;
};

}  // namespace nandscope::tb
