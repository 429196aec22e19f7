#pragma once

#include <optional>

#include "tb/cli/command_line.h"
#include "tb/config/config.h"
#include "tb/stimulus/job/job.h"

namespace nandscope::tb {

/// For a configuration to which --trace is about to be applied.
void refuse_trace_beside_streams(const Config& config);

/// The options that say what to simulate, which several commands share.
struct Inputs {
  std::vector<std::string> configs;
  std::vector<std::string> settings;
  std::string job;
  std::string trace;
  std::string format;
  std::string device;

  /// --config and --set
  void add_config_options(CommandLine& line);
  /// --job; and --trace and --format, which set `workload.trace` and `workload.format`; and --device
  void add_workload_options(CommandLine& line);
  /// --device, which picks among those of a job, or sets `trace.device`
  void add_device_option(CommandLine& line);

  /// Applies them all on top of `config`, without validating: more keys may follow.
  void apply_to(Config& config) const;
  /// The same on top of the defaults, validated.
  Config load(const ftl::Policies& policies) const;
  /// The files that no output may replace.
  std::vector<std::string> files(const Config& config) const;
  /// Those of --job, which must be given. They are read once, as they may come from a pipe.
  const JobWorkload& jobs() const;

 private:
  mutable std::optional<JobWorkload> jobs_;
};

}  // namespace nandscope::tb
