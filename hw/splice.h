#pragma once

#include <memory>

#include "hw/controller/ports.h"

namespace nandscope::hw {

/// Lets a testbench put its own controllers, monitors or faults into the channels. All calls are made during
/// elaboration. A spliced drive keeps in step with the kernel.
class Splice {
 public:
  virtual ~Splice() = default;
  /// Returns a controller to stand in place of the channel's own, or null.
  virtual std::unique_ptr<ControllerPorts> controller(const char* /*name*/, Board& /*board*/,
                                                      std::uint16_t /*channel*/) {
    return nullptr;
  }
  /// Binds one channel's controller to its bus.
  virtual void connect(InitiatorSocket<Phase>& controller, TargetSocket<Phase>& bus) { controller.bind(bus); }
  /// Returns the signal that the inputs on a wire get in place of `driven`. The name is the waveform's, such
  /// as `ch0.way1.ce_n`, `ch0.way1.irq_n` or `ch0.paused`.
  virtual const sc_core::sc_signal_in_if<bool>& wire(const std::string& /*name*/,
                                                     const sc_core::sc_signal_in_if<bool>& driven) {
    return driven;
  }
};

}  // namespace nandscope::hw
