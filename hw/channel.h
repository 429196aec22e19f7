#pragma once

#include "hw/bus/bus.h"
#include "hw/flash.h"
#include "hw/nand/package.h"

namespace nandscope::hw {

/// One channel as it lies on the board: controller, bus, packages and the wires between them.
class Channel : public sc_core::sc_module {
 public:
  /// Adds its wires to `pins`.
  Channel(const sc_core::sc_module_name& name, Board& board, std::uint16_t index, Splice& splice, Pins& pins);

  std::unique_ptr<ControllerPorts> controller;
  Bus bus;
  sc_core::sc_vector<Package> ways{"way"};
  sc_core::sc_vector<OpenDrainLine> lines;
};

}  // namespace nandscope::hw
