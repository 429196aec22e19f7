#pragma once

#include <array>
#include <deque>
#include <functional>

#include "hw/kernel/timeline.h"
#include "hw/nand/command.h"
#include "hw/probe.h"

namespace nandscope::hw {

/// `controller.power_cap`, which all channels share. An array operation reserves its power before its first
/// phase, and returns it once the controller knows that it is done or suspended. Reads get it first, because
/// a host's read may have to wait for any other read of its die. Among them, those that a request waits for
/// lead. All else goes in the order in which it first asked.
class PowerBudget {
 public:
  /// Whole numbers, so that what is returned is exactly what was taken.
  using Microwatts = std::int64_t;

  struct Need {
    Microwatts power = 0;
    bool reads = false;
    Time since = 0;
  };

  struct Claim {
    std::function<void()> on_grant;  ///< Called at Stage::arrivals, if it had to wait.
    Need need;
    bool granted = false;

    bool waits() const { return need.power > 0 && !granted; }
  };

  PowerBudget(Timeline& timeline, const Config& config, const Probe& probe);

  bool capped() const { return cap_ > 0; }
  bool contended() const { return !reads_.empty() || !others_.empty(); }
  /// What an operation reserves. A read of one independent plane has that plane's share.
  Need need_of(const Command& command, bool one_plane) const {
    const Microwatts power = by_op_[static_cast<std::size_t>(command.op)];
    const bool reads = command.op == Op::read;
    return {one_plane ? power / planes_ : power, reads,
            reads && !command.background ? 0 : command.times.asked_for_power};
  }

  /// Makes the claim one for `need`, whose power is 0 to give it up.
  void change(Claim& claim, const Need& need);

 private:
  using Line = std::deque<Claim*>;

  Line& line_of(const Claim& claim) { return claim.need.reads ? reads_ : others_; }
  /// The claim whose turn it is, if there is power for it.
  Claim* grantable() const;
  void grant(Claim& claim);
  void grant_waiting();
  void report() const;

  Timeline& timeline_;
  std::uint32_t planes_;
  std::array<Microwatts, 5> by_op_{};
  const Probe& probe_;
  Microwatts cap_;
  Microwatts reserved_ = 0;
  Line reads_, others_;    // That wait, oldest first.
  Microwatts passed_ = 0;  // Granted to reads ahead of the first of the others.
  Alarm freed_;
};

}  // namespace nandscope::hw
