#include "tb/stats/request_stats.h"

#include <nlohmann/json.hpp>

namespace nandscope::tb {
namespace {

// The points of a latency curve: even through the body, then ever closer to the tail's end.
constexpr double curve_percents[] = {0,    1,    5,     10,    20,    30,     40,     50,     60,
                                     70,   80,   85,    90,    93,    95,     98,     99,     99.5,
                                     99.8, 99.9, 99.95, 99.98, 99.99, 99.995, 99.998, 99.999, 100};

Json summary_of(const Histogram& latency) {
  return {{"mean", latency.mean() / us},
          {"p50", in_us(latency.quantile(0.5))},
          {"p99", in_us(latency.quantile(0.99))},
          {"p99_9", in_us(latency.quantile(0.999))},
          {"p99_99", in_us(latency.quantile(0.9999))},
          {"max", in_us(latency.max())}};
}

Json curve_of(const Histogram& latency) {
  Json points = Json::array();
  if (latency.count() == 0) return points;
  for (const double percent : curve_percents) points.push_back(in_us(latency.quantile(percent / 100)));
  return points;
}

}  // namespace

void RequestStats::PerOp::merge(const PerOp& other) {
  latency.merge(other.latency);
  bytes += other.bytes;
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] += other.parts[i];
}

void RequestStats::merge(const RequestStats& other) {
  for (std::size_t i = 0; i < ops_.size(); ++i) ops_[i].merge(other.ops_[i]);
  end_ = std::max(end_, other.end_);
}

Json RequestStats::json(Time begin) const {
  const auto& [read, write, trim, flush] = ops_;
  PerOp all;
  for (const PerOp& op : ops_) all.merge(op);
  const double time_us = in_us(std::max(end_, begin) - begin);

  Json json{{"requests", all.latency.count()},
            {"reads", read.latency.count()},
            {"writes", write.latency.count()},
            {"trims", trim.latency.count()},
            {"flushes", flush.latency.count()},
            {"bytes_read", read.bytes},
            {"bytes_written", write.bytes},
            {"time_us", time_us},
            {"iops", 1e6 * ratio(all.latency.count(), time_us)},
            {"mb_per_s", ratio(read.bytes + write.bytes, time_us)}};
  Json latency, breakdown, curve{{"percent", curve_percents}};
  const std::pair<const char*, const PerOp*> groups[] = {{"all", &all}, {"read", &read}, {"write", &write}};
  for (const auto& [name, op] : groups) {
    latency[name] = summary_of(op->latency);
    curve[name] = curve_of(op->latency);
    for (std::size_t i = 0; i < part_names.size(); ++i) {
      breakdown[name][std::string(part_names[i])] = ratio(op->parts[i], op->latency.count()) / us;
    }
  }
  json["latency_us"] = latency;
  json["breakdown_us"] = breakdown;
  json["latency_curve_us"] = curve;
  return json;
}

}  // namespace nandscope::tb
