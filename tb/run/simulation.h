#pragma once

#include "ftl/drive.h"
#include "tb/run/testbench.h"
#include "tb/stimulus/host/host.h"

namespace nandscope::tb {

/// A host and a whole drive.
class Simulation : public Testbench {
 public:
  /// `config` must be valid. Opens the traces and prepares the drive.
  explicit Simulation(const Config& config, hw::Splice* splice = nullptr);
  /// With these streams in place of the configuration's: one for each of streams_of().
  Simulation(const Config& config, std::vector<HostStream> streams, hw::Splice* splice = nullptr);

  ftl::Drive& drive() { return drive_; }
  Host& host() { return host_; }
  /// Null without `checks.data`.
  const Scoreboard* scoreboard() const { return scoreboard_.get(); }
  double progress() const override { return host_.progress(); }

 private:
  Outcome outcome() const override;
  void rethrow_input_error() const override { host_.rethrow_source_error(); }
  void end_warmup() override { drive_.reset_stats(); }
  void stop_issuing() override { host_.stop(); }

  std::vector<const Source*> sources_;
  std::unique_ptr<Scoreboard> scoreboard_;
  ftl::Drive drive_;
  Host host_;
};

}  // namespace nandscope::tb
