#pragma once

#include <memory>
#include <vector>

#include "hw/probe.h"
#include "hw/wiring.h"
#include "tb/monitors/check/command_rules.h"

namespace nandscope::tb {

/// Checks a simulation's bus phases as they end, and emits each broken rule as a Violation. It leaves the
/// die's rules to the dies, so under `paper` timing it has nothing to do and does not listen.
class BusChecker : public hw::Observer {
 public:
  BusChecker(const hw::Config& config, hw::Probe& probe);

  void on_phase(const hw::Phase& phase) override;

 private:
  struct Channel {
    Channel(BusChecker& owner, std::uint16_t number);

    Findings findings;
    CommandRules sequence;
    Time data_bus_free = 0;
    Time command_bus_free = 0;
  };

  Site site_of(hw::DieAddress die, Time time) const;
  void check_overlap(Channel& channel, const hw::Phase& phase) const;
  void check_polls(CommandRules& sequence, const hw::Phase& phase) const;
  void emit(std::uint16_t channel, const Finding& finding) const;

  const hw::Config& config_;
  PartFacts part_;
  hw::Probe& probe_;
  hw::Wiring wiring_;
  std::vector<std::unique_ptr<Channel>> channels_;
  std::uint64_t request_ = 0;
};

}  // namespace nandscope::tb
