#pragma once

#include "ftl/config.h"
#include "ftl/request.h"
#include "ftl/stats.h"
#include "hw/flash.h"

namespace nandscope::ftl {

class FtlModule;

/// The FTL and all the flash below it.
class Drive : public sc_core::sc_module {
 public:
  /// Validates both configurations, then prefills and preconditions the flash.
  Drive(const sc_core::sc_module_name& name, hw::Timeline& timeline, const hw::Config& hardware,
        const Config& config, hw::Probe& probe, hw::Splice* splice = nullptr, const Policies& policies = {});
  ~Drive() override;

  /// Takes any number of requests; the host limits the depth. One that reaches past capacity() is answered
  /// with an address error. A drive that wears out throws a RunError from the simulation.
  hw::TargetSocket<Request>& socket();

  std::uint64_t capacity() const;
  hw::Flash& flash() { return flash_; }

  /// Says that no request will come any more, so that the drive does not collect ahead for them.
  void end_of_requests();

  Stats stats() const;
  /// The part of them that is quick to get.
  const Counters& counters() const;
  /// Zeroes the counters, at the end of a warm-up.
  void reset_stats();

  /// Who waits for what, a line each. Empty once all work is done.
  std::vector<std::string> waits() const;
  /// Flash commands in flight. Any left after a finished run have leaked.
  std::size_t outstanding() const;

 private:
  hw::Flash flash_;
  std::unique_ptr<FtlModule> ftl_;
};

}  // namespace nandscope::ftl
