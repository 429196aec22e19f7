#pragma once

#include "hw/nand/die.h"

namespace nandscope::hw {

/// The dies of one way. A package has no logic: its dies share the bus, and CE# and R/B# as the wiring says.
class Package : public sc_core::sc_module {
 public:
  Package(const sc_core::sc_module_name& name, Board& board, std::uint16_t channel, std::uint16_t way)
      : sc_module(name) {
    dies.init(board.config.geometry.dies, [&](const char* die_name, std::size_t die) {
      return new Die(die_name, board, {channel, way, static_cast<std::uint16_t>(die)});
    });
  }

  sc_core::sc_vector<Die> dies{"die"};
};

}  // namespace nandscope::hw
