#pragma once

#include "ftl/drive/drive.h"
#include "tb/run/testbench.h"
#include "tb/stimulus/host/scoreboard.h"

namespace nandscope::tb {

/// A whole drive under test, with its scoreboard. A derived class is the client of its front end, and records
/// what completes.
class DriveBench : public Testbench {
 public:
  ftl::Drive& drive() { return drive_; }

 protected:
  /// `config` must be valid. Prepares the drive.
  DriveBench(const Config& config, hw::Splice* splice);

  Outcome outcome() const override;

  std::unique_ptr<Scoreboard> scoreboard_;  ///< Null without `checks.data`.
  ftl::Drive drive_;

 private:
  void end_warmup() override { drive_.reset_stats(); }
  void stop_issuing() override { drive_.front_end().stop(); }
};

}  // namespace nandscope::tb
