#pragma once

#include <array>
#include <string>

#include "hw/wiring.h"

namespace nandscope::tb {

/// What only the pin-driven part has. A run ignores these.
struct PartOptions {
  hw::LineKind ready_pin = hw::LineKind::ready_busy;
  std::uint32_t way = 0;
  std::string id = "4E53000000";  ///< 4Eh has even parity, so JEDEC has given it to no maker.
  bool toggle = false;
  std::array<Time, 3> t_reset{5 * us, 10 * us, 500 * us};  ///< ONFI 1.0's longest.
  double bit_error_rate = 0;
  std::string load, save, log, coverage;
  std::string ignore;
  bool stop = false;
};

}  // namespace nandscope::tb
