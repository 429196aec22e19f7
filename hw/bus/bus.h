#pragma once

#include <memory>
#include <vector>

#include "hw/board.h"
#include "hw/bus/timing.h"
#include "hw/kernel/pin.h"
#include "hw/kernel/protocol.h"
#include "hw/wiring.h"

namespace nandscope::hw {

class Die;

/// Sent forward on a phase in flight once the controller has lowered its `stop_at`.
const tlm::tlm_phase& stop_request();

/// A channel's shared wires. It times each phase, and at its end delivers it to its die and responds.
class Bus : Target<Phase>, public sc_core::sc_module {
 public:
  Bus(const sc_core::sc_module_name& name, Board& board);

  TargetSocket<Phase> controller{"controller"};
  PinPort paused{"paused"};

  /// Connects the next die of the channel.
  void attach(Die& die) { dies_.push_back(&die); }

 private:
  /// Wires that carry one phase at a time. SCA has a second set, for bursts.
  struct Lane {
    Lane(Bus& bus, Probe& probe);

    Alarm end;
    tlm::tlm_generic_payload* payload = nullptr;
    Phase* phase = nullptr;
    Die* die = nullptr;  // Where the phase ends.
    Time busy_since = never;
  };

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& step,
                                     sc_core::sc_time& delay) override;
  void begin(Phase& phase);
  void plan(Phase& phase) const;
  void stop(Phase& phase) const;
  std::uint64_t polls_until_ready(const Phase& phase) const;
  void finish(Lane& lane);
  void clear_siblings(DieAddress die) const;
  Die& die_at(DieAddress address) const { return *dies_[wiring_.slot_of(address)]; }

  Timeline& timeline_;
  const BusConfig& config_;
  const Probe& probe_;
  std::vector<Die*> dies_;  // By slot.
  bool siblings_hear_80h_;
  bool burst_open_ = false;
  Wiring wiring_;
  Lane main_;
  std::unique_ptr<Lane> data_;
  Timing timing_;
};

}  // namespace nandscope::hw
