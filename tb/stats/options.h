#pragma once

namespace nandscope::tb {

/// The `energy.*` keys: one die's supply, in volts and milliamperes. The defaults are typical figures of
/// Micron's MT29F32G08CBADB.
struct EnergyOptions {
  double voltage = 3.3;
  double read_ma = 25;
  double program_ma = 25;
  double erase_ma = 25;
  double transfer_ma = 25;
  double standby_ma = 0.01;
};

}  // namespace nandscope::tb
