#include "tb/monitors/stats/time_series.h"

#include <nlohmann/json.hpp>

#include "tb/monitors/stats/steadiness.h"

namespace nandscope::tb {

void TimeSeries::Bin::merge(const Bin& other) {
  requests += other.requests;
  for (std::size_t op = 0; op < bytes.size(); ++op) bytes[op] += other.bytes[op];
  latency_sum += other.latency_sum;
  latency_max = std::max(latency_max, other.latency_max);
}

void TimeSeries::extend() {
  const auto bins_needed = [this] { return static_cast<std::size_t>((end_ - begin_ - 1) / width_ + 1); };
  while (bins_needed() > most_bins) {
    std::vector<Bin> merged(divide_up<std::size_t>(bins_.size(), 2));
    for (std::size_t i = 0; i < bins_.size(); ++i) merged[i / 2].merge(bins_[i]);
    bins_ = std::move(merged);
    width_ *= 2;
  }
  bins_.resize(bins_needed());
  bins_end_ = static_cast<Time>(std::min<std::uint64_t>(never, bins_.size() * width_));
}

double TimeSeries::completed_within(Time time) const {
  double requests = 0;
  for (std::size_t i = 0; i < bins_.size() && time > 0; time -= width_of(i++))
    requests += static_cast<double>(bins_[i].requests) * ratio(std::min(time, width_of(i)), width_of(i));
  return requests;
}

Json TimeSeries::steady_state() const {
  const Time round = (last_start_ - begin_) / static_cast<Time>(2 * rounds_judged);
  std::array<double, rounds_judged> iops{};
  // Rounds shorter than a bin would look alike whatever happened in them.
  for (std::size_t i = 0; i < rounds_judged && round >= width_; ++i) {
    const Time start = static_cast<Time>(rounds_judged + i) * round;
    iops[i] = ratio(completed_within(start + round) - completed_within(start), round) * second;
  }
  Json steady = steadiness(iops);
  steady["cliff"] = cliff();
  return steady;
}

Json TimeSeries::cliff() const {
  std::vector<double> requests;
  for (std::size_t i = 0; static_cast<Time>(i + 1) * width_ <= last_start_ - begin_; ++i)
    requests.push_back(static_cast<double>(bins_[i].requests));
  const std::size_t step = find_cliff(requests);
  if (step == 0) return nullptr;
  // The fall itself lies in one of the two bins at the step.
  return {{"at_us", in_us(static_cast<Time>(step) * width_)},
          {"before", rates(0, step - 1)},
          {"after", rates(step + 1, requests.size())}};
}

Json TimeSeries::rates(std::size_t first_bin, std::size_t end_bin) const {
  Bin all;
  for (std::size_t i = first_bin; i < end_bin; ++i) all.merge(bins_[i]);
  const double time_us = in_us(static_cast<Time>(end_bin - first_bin) * width_);
  const std::uint64_t bytes = all.bytes[static_cast<std::size_t>(ftl::RequestOp::read)] +
                              all.bytes[static_cast<std::size_t>(ftl::RequestOp::write)];
  return {{"iops", 1e6 * ratio(all.requests, time_us)}, {"mb_per_s", ratio(bytes, time_us)}};
}

Json TimeSeries::json() const {
  std::vector<double> iops, read, written;
  std::vector<Json> mean, max;
  for (std::size_t i = 0; i < bins_.size(); ++i) {
    const Bin& bin = bins_[i];
    const double time_us = in_us(width_of(i));
    iops.push_back(1e6 * ratio(bin.requests, time_us));
    read.push_back(ratio(bin.bytes[static_cast<std::size_t>(ftl::RequestOp::read)], time_us));
    written.push_back(ratio(bin.bytes[static_cast<std::size_t>(ftl::RequestOp::write)], time_us));
    mean.push_back(figure_if(bin.requests > 0, ratio(bin.latency_sum, bin.requests) / us));
    max.push_back(figure_if(bin.requests > 0, in_us(bin.latency_max)));
  }
  return {{"start_us", in_us(begin_)}, {"step_us", in_us(width_)},  {"iops", iops},
          {"read_mb_per_s", read},     {"write_mb_per_s", written}, {"mean_latency_us", mean},
          {"max_latency_us", max}};
}

}  // namespace nandscope::tb
