#include "tb/stimulus/workload/endings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hw/kernel/timeline.h"
#include "tb/stimulus/workload/filters.h"

namespace nandscope::tb {
namespace {

/// A source that knows the time, and how long ago its stream began.
class ClockedFilter : public SourceFilter {
 public:
  ClockedFilter(std::unique_ptr<Source> source, Time delay)
      : SourceFilter(std::move(source)), begin_(delay) {}

  void begin(const hw::Timeline& timeline) override {
    SourceFilter::begin(timeline);
    timeline_ = &timeline;
    begin_ = std::max(begin_, timeline.now());
  }

 protected:
  Time began() const { return begin_; }
  Time now() const { return std::max(timeline_ ? timeline_->now() : 0, begin_); }

 private:
  const hw::Timeline* timeline_ = nullptr;  // A sweep tries its sources without one.
  Time begin_;
};

class UntilSteady final : public ClockedFilter {
 public:
  UntilSteady(std::unique_ptr<Source> source, Time delay, std::shared_ptr<SteadyWatch> watch)
      : ClockedFilter(std::move(source), delay), watch_(std::move(watch)) {}

  bool next(Access& access) override {
    if (issued_bytes_) watch_->add(now() - began(), issued_bytes_);
    if (watch_->reached() || !inner().next(access)) return false;
    issued_bytes_ = access.bytes;
    return true;
  }

 private:
  std::shared_ptr<SteadyWatch> watch_;
  std::uint64_t issued_bytes_ = 0;  // Of the last request. A flush has none, and does not count.
};

class UntilPhaseEnds final : public ClockedFilter {
 public:
  UntilPhaseEnds(std::unique_ptr<Source> source, const WorkloadOptions& options, bool timed,
                 std::shared_ptr<Time> end)
      : ClockedFilter(std::move(source), options.delay),
        end_(std::move(end)),
        length_(options.duration ? options.ramp + options.duration : 0),
        ends_phase_(options.ends_phase),
        timed_(timed) {}

  void begin(const hw::Timeline& timeline) override {
    ClockedFilter::begin(timeline);
    if (ends_phase_ && length_) *end_ = std::min(*end_, began() + length_);
  }

  bool next(Access& access) override {
    if (inner().next(access)) return std::max(now(), timed_ ? began() + access.time : 0) < *end_;
    if (ends_phase_) *end_ = std::min(*end_, now());
    return false;
  }

 private:
  std::shared_ptr<Time> end_;
  Time length_;
  bool ends_phase_, timed_;
};

}  // namespace

SteadyWatch::SteadyWatch(const WorkloadOptions& options)
    : test_(options.until_steady),
      interval_(options.steady_interval),
      sample_start_(options.ramp + options.steady_after),
      samples_in_window_(options.steady_window / options.steady_interval) {}

void SteadyWatch::add(Time time, std::uint64_t bytes) {
  for (; !reached_ && time >= sample_start_ + interval_; sample_start_ += interval_) {
    if (samples_.size() == samples_in_window_) samples_.pop_front();
    samples_.push_back(std::exchange(sum_, 0) * second / static_cast<double>(interval_));
    reached_ = samples_.size() == samples_in_window_ && is_steady();
  }
  if (time >= sample_start_) sum_ += test_.of_bytes ? static_cast<double>(bytes) : 1;
}

bool SteadyWatch::is_steady() const {
  const auto count = static_cast<double>(samples_.size());
  const double mean = std::accumulate(samples_.begin(), samples_.end(), 0.0) / count;
  double farthest = 0, products = 0, from_middle = -(count - 1) / 2;
  for (const double sample : samples_) {
    farthest = std::max(farthest, std::abs(sample - mean));
    products += from_middle++ * sample;
  }
  const double slope = 12 * products / (count * (count * count - 1));  // Of the least-squares line.
  return (test_.by_slope ? std::abs(slope) : farthest) < test_.limit * (test_.relative ? mean : 1);
}

void Endings::expect(const WorkloadOptions& options) {
  if (options.ends_phase && options.trace.empty()) phase_ends_[options.phase] = std::make_shared<Time>(never);
}

std::unique_ptr<Source> Endings::watch(std::unique_ptr<Source> source, const WorkloadOptions& options,
                                       std::uint32_t stream, bool timed) {
  if (options.until_steady.limit > 0) {
    std::shared_ptr<SteadyWatch>& shared = watches_[stream];
    if (!shared) shared = std::make_shared<SteadyWatch>(options);
    source = std::make_unique<UntilSteady>(std::move(source), options.delay, shared);
  }
  if (const auto end = phase_ends_.find(options.phase); end != phase_ends_.end())
    source = std::make_unique<UntilPhaseEnds>(std::move(source), options, timed, end->second);
  return source;
}

}  // namespace nandscope::tb
