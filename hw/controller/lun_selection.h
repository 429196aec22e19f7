#pragma once

#include <vector>

#include "hw/controller/backlog.h"

namespace nandscope::hw {

/// ONFI's multi-LUN rules: tracks which die of each target listens, and when a 78h must select one first.
class LunSelection {
 public:
  explicit LunSelection(const Wiring& wiring) : targets_(wiring.targets) {}

  void note(const Phase& phase) {
    if (!phase.is_status()) {
      Target& target = targets_[phase.die.way];
      if (target.die != phase.die.die) target = {phase.die.die, false};
      return;
    }
    phase.polls.visit_last_lap([this](DieAddress die) { targets_[die.way] = {die.die, true}; });
  }

  bool needs_78h(const Phase& next, const Sequencer& sequencer, const Backlog& backlog) const {
    const Target& target = targets_[next.die.way];
    const bool listening = target.die == next.die.die;
    // 06h names its die, but with several in use only a 78h makes the others let go of DQ.
    if (next.opening == Opening::select)
      return !(listening && target.by_78h) && backlog.sibling_in_use(sequencer);
    return !listening && (next.opening == Opening::none || next.opening == Opening::resume_out);
  }

 private:
  struct Target {
    std::uint16_t die = 0;
    bool by_78h = false;
  };

  std::vector<Target> targets_;  // By way: dies with their own CE# need no selection.
};

}  // namespace nandscope::hw
