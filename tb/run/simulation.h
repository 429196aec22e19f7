#pragma once

#include "tb/run/drive_bench.h"
#include "tb/stimulus/host/host.h"

namespace nandscope::tb {

/// A whole drive under the configuration's workload.
class Simulation : public DriveBench {
 public:
  /// `config` must be valid. Opens the traces and prepares the drive.
  explicit Simulation(const Config& config, hw::Splice* splice = nullptr);

  double progress() const override { return host_.progress(); }

 private:
  /// The streams come first, so that a bad trace is refused before the drive has been prepared.
  Simulation(const Config& config, std::vector<HostStream> streams, hw::Splice* splice);

  Outcome outcome() const override;
  void rethrow_input_error() const override { host_.rethrow_source_error(); }

  std::vector<const Source*> sources_;
  Host host_;
};

}  // namespace nandscope::tb
