#include "tb/stats/time_series.h"

#include <nlohmann/json.hpp>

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

Json TimeSeries::json() const {
  std::vector<double> iops, read, written, mean, max;
  for (std::size_t i = 0; i < bins_.size(); ++i) {
    const Bin& bin = bins_[i];
    const double time_us = in_us(std::min(width_, end_ - begin_ - static_cast<Time>(i) * width_));
    iops.push_back(1e6 * ratio(bin.requests, time_us));
    read.push_back(ratio(bin.bytes[static_cast<std::size_t>(ftl::RequestOp::read)], time_us));
    written.push_back(ratio(bin.bytes[static_cast<std::size_t>(ftl::RequestOp::write)], time_us));
    mean.push_back(ratio(bin.latency_sum, bin.requests) / us);
    max.push_back(in_us(bin.latency_max));
  }
  return {{"start_us", in_us(begin_)}, {"step_us", in_us(width_)},  {"iops", iops},
          {"read_mb_per_s", read},     {"write_mb_per_s", written}, {"mean_latency_us", mean},
          {"max_latency_us", max}};
}

}  // namespace nandscope::tb
