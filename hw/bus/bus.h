#pragma once

#include <memory>
#include <vector>

#include "hw/bus/timing.h"
#include "hw/kernel/pin.h"
#include "hw/kernel/protocol.h"
#include "hw/kernel/timeline.h"
#include "hw/probe.h"
#include "hw/wiring.h"

namespace nandscope::hw {

class Die;

/// Sent forward on a phase in flight once the controller has lowered its `stop_at`.
const tlm::tlm_phase& stop_request();

/// A channel's shared wires. It times each phase, and at its end delivers it to its die and responds.
class Bus : public sc_core::sc_module, Target<Phase> {
 public:
  Bus(const sc_core::sc_module_name& name, Timeline& timeline, const Config& config, Probe& probe);

  TargetSocket<Phase> controller{"controller"};
  PinPort paused{"paused"};

  /// Binds the next die of the channel.
  void attach(Die& die);

 private:
  struct Drop {
    Forward<Phase>* target;  // What the die's socket leads to, without the steps through it.
    const Die* die;          // Looked at only to find where a run of polls ends.
  };

  /// Wires that carry one phase at a time. SCA has a second set, for bursts.
  struct Lane {
    Lane(Bus& bus, Probe& probe);

    Alarm end;
    tlm::tlm_generic_payload* payload = nullptr;
    Phase* phase = nullptr;
    Time busy_since = never;
  };

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& step,
                                     sc_core::sc_time& delay) override;
  void end_of_elaboration() override;
  void begin(Phase& phase);
  void plan(Phase& phase) const;
  void stop(Phase& phase) const;
  std::uint64_t polls_until_ready(const Phase& phase) const;
  void finish(Lane& lane);
  void deliver(tlm::tlm_generic_payload& payload, const Phase& phase);

  Timeline& timeline_;
  const BusConfig& config_;
  const Probe& probe_;
  Wiring wiring_;
  Timing timing_;
  Lane main_;
  std::unique_ptr<Lane> data_;
  std::vector<Drop> drops_;  // By slot.
  bool siblings_hear_80h_;
  bool burst_open_ = false;
  sc_core::sc_vector<InitiatorSocket<Phase>> to_dies_{"to_die"};
  Initiator<Phase> no_backward_path_;
};

}  // namespace nandscope::hw
