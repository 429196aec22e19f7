// Faults to put into a channel.
#pragma once

#include <gtest/gtest.h>

#include "hw/flash.h"
#include "hw/kernel/pin.h"

namespace nandscope::hw {

/// Tampers with each phase on its way from the controller to the bus.
class Tamper : public sc_core::sc_module, public Splice, Target<Phase>, Initiator<Phase> {
 public:
  Tamper(const sc_core::sc_module_name& name, std::function<void(Phase&)> change)
      : sc_module(name), change_(std::move(change)) {
    in_.bind(static_cast<Target<Phase>&>(*this));
    out_.bind(static_cast<Initiator<Phase>&>(*this));
  }

  void connect(InitiatorSocket<Phase>& controller, TargetSocket<Phase>& bus) override {
    controller.bind(in_);
    out_.bind(bus);
  }

 private:
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& step,
                                     sc_core::sc_time& delay) override {
    if (step == tlm::BEGIN_REQ) change_(item_of<Phase>(payload));
    return out_->nb_transport_fw(payload, step, delay);
  }
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& step,
                                     sc_core::sc_time& delay) override {
    EXPECT_TRUE(payload.is_response_ok());
    return in_->nb_transport_bw(payload, step, delay);
  }

  std::function<void(Phase&)> change_;
  TargetSocket<Phase> in_{"in"};
  InitiatorSocket<Phase> out_{"out"};
};

/// Puts a testbench's own signal between the dies and the controller: a delayed copy, or stuck high.
class LineFault : public sc_core::sc_module, public Splice {
 public:
  LineFault(const sc_core::sc_module_name& name, Time delay) : sc_module(name), delay_(delay) {
    using SC_CURRENT_USER_MODULE [[maybe_unused]] = LineFault;
    SC_METHOD(note_edge);
    sensitive << driven_;
    dont_initialize();
    SC_METHOD(repeat_edge);
    sensitive << edges_;
    dont_initialize();
  }

  Pin& line(Pin& driven) override {
    driven_.bind(driven);
    return seen_;
  }

 private:
  void note_edge() {
    if (delay_ != never) edges_.notify(static_cast<double>(delay_), sc_core::SC_PS);
  }
  void repeat_edge() { seen_.write(!seen_.read()); }

  Time delay_;
  sc_core::sc_in<bool> driven_{"driven"};
  Pin seen_{"seen"};
  sc_core::sc_event_queue edges_{"edges"};
};

}  // namespace nandscope::hw
