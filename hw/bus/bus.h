#pragma once

#include <memory>
#include <vector>

#include "hw/board.h"
#include "hw/bus/timing.h"
#include "hw/kernel/pin.h"
#include "hw/kernel/receiver.h"
#include "hw/wiring.h"

namespace nandscope::hw {

class Die;

/// Works out the times of a phase from its `begin`.
void set_times(Phase& phase, const Timing& timing, const BusConfig& config);

/// A channel's PHY and shared wires. It times each phase and drives CE# for it, leaves a burst when the pause
/// rises, and at the phase's end delivers it to its die and responds.
class Bus : public sc_core::sc_module {
 public:
  Bus(const sc_core::sc_module_name& name, Board& board);

  PinIn paused{"paused"};
  sc_core::sc_vector<Pin> ce_n{"ce_n"};  ///< By target.

  TargetSocket<Phase>& controller() { return phases_.socket; }

  /// Connects the next die of the channel.
  void attach(Die& die) { dies_.push_back(&die); }

 private:
  /// Wires that carry one phase at a time. SCA has a second set, for bursts.
  struct Lane {
    Lane(Bus& bus, Probe& probe);

    Alarm end;
    Phase* phase = nullptr;
    Die* die = nullptr;  // The phase's.
    Time busy_since = never;
    Die* enabled = nullptr;
    Pin* enable = nullptr;  // Its CE#, which is low.
    Alarm next_edge;
  };

  void end_of_elaboration() override;
  Admission begin(Phase& phase);
  std::uint64_t polls_until_ready(const Phase& phase) const;
  void stop_polls(Phase& run) const;
  void leave_burst();
  void schedule(Lane& lane);
  void follow_enable(Lane& lane);
  void enable(Lane& lane, DieAddress die);
  void disable(Lane& lane) const;
  void finish(Lane& lane);
  void clear_siblings(DieAddress die) const;
  Die& die_at(DieAddress address) const { return *dies_[wiring_.seat_of(address)]; }

  Timeline& timeline_;
  const Config& config_;
  const Probe& probe_;
  std::vector<Die*> dies_;  // By seat.
  bool siblings_hear_80h_;
  bool burst_open_ = false;
  Time last_end_ = 0;
  Wiring wiring_;
  Lane main_;
  std::unique_ptr<Lane> data_;
  Timing timing_;
  Receiver<Phase> phases_;
};

}  // namespace nandscope::hw
