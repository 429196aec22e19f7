#include "tb/run/workloads.h"

#include <nlohmann/json.hpp>

#include <cmath>

#include "tb/stimulus/workload/generator.h"

namespace nandscope::tb {
namespace {

HostStream open_copy(const Config& config, const WorkloadOptions& workload, std::uint32_t index,
                     std::uint32_t copy) {
  const hw::Geometry& geometry = config.hardware.geometry;
  const auto [start, span] = workload.region(ftl::capacity(config.hardware, config.ftl), copy);
  HostStream stream;
  stream.index = index;
  stream.base = start;
  stream.depth = workload.queue_depth ? workload.queue_depth : config.host.queue_depth;
  stream.weight = workload.weight;
  stream.placement = workload.placement;
  stream.phase = workload.phase;
  stream.delay = workload.delay;
  stream.ramp = workload.ramp;
  if (workload.duration) stream.duration = workload.ramp + workload.duration;

  bool has_times = config.host.replay == Replay::timed;
  if (workload.trace.empty()) {
    stream.source = std::make_unique<Generator>(workload, span, index, copy);
    stream.endless = workload.duration && workload.requests == 0 && workload.volume.is_zero();
    has_times &= workload.rate > 0;
  } else {
    const TraceTarget target{span, geometry.page_size, geometry.total_planes(),
                             config.ftl.allocation[0] == 'P' ? geometry.planes : 1};
    auto trace = open_trace(workload.trace, workload.format, config.trace, target, has_times);
    has_times = trace->timed();
    stream.source = std::move(trace);
  }
  stream.timed = has_times && !workload.paced;
  stream.paced = has_times && workload.paced;
  return stream;
}

}  // namespace

std::vector<HostStream> open_streams(const Config& config) {
  std::vector<HostStream> streams;
  std::uint32_t index = 0;
  for (const StreamOptions& options : streams_of(config)) {
    for (std::uint32_t copy = 0; copy < options.workload.copies; ++copy)
      streams.push_back(open_copy(config, options.workload, index, copy));
    ++index;
  }
  return streams;
}

Config with_default_warmup(Config config) {
  constexpr double most_requests = 2e6;  // Writes that are rarer than that do not fill the buffer.
  WorkloadOptions& load = config.workload;
  const bool has_length = load.requests || load.duration || !load.volume.is_zero() || !load.trace.empty();
  if (has_length || config.host.warmup || load.ramp || load.rate > 0 || !config.streams.empty())
    return config;

  double mean_write = 0;
  for (const SizeMix::Part& part : load.sizes_of_writes().parts)
    mean_write += part.share * static_cast<double>(part.least + part.most) / 2;
  const double writes = (1 - load.trims - load.flushes) * (1 - load.reads);
  const double requests = ratio(2 * config.ftl.write_buffer, writes * mean_write);
  if (requests == 0 || requests > most_requests) return config;
  const auto of_each_copy = static_cast<std::uint64_t>(std::ceil(requests / load.copies));
  config.host.warmup = of_each_copy * load.copies;
  load.requests = load.request_limit() + of_each_copy;
  return config;
}

Json trace_json(const TraceSource& trace, std::vector<std::string>& notes) {
  const TraceReport report = trace.report();
  notes.insert(notes.end(), report.notes.begin(), report.notes.end());
  return {
      {"format", report.format},           {"lines", report.lines},     {"skipped", report.skipped},
      {"filtered", report.filtered},       {"devices", report.devices}, {"reordered", report.reordered},
      {"gaps_capped", report.gaps_capped}, {"packed", report.packed},   {"spread", report.spread_over != 0}};
}

}  // namespace nandscope::tb
