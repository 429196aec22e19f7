// The pins of one channel, as a waveform shows them.
#pragma once

#include <cstdint>
#include <string>

namespace nandscope::tb {

/// Each level is one of the characters `0`, `1`, `x` and `z`. A bus starts at bit 0.
struct Pins {
  std::string cle, ale, we_n, re_n, dqs, dq;
  std::string ca, ca_clk;  ///< Under SCA, in place of the first three.
  std::string ce_n;        ///< A bit for each target.
  std::string rb_n;        ///< None, one for all targets, or one for each.
};

/// One instant of a waveform.
struct Step {
  const Pins& was;
  const Pins& now;
  using Pin = std::string Pins::*;

  bool changed(Pin pin) const { return was.*pin != now.*pin; }
  bool rose(Pin pin, std::size_t bit = 0) const { return (was.*pin)[bit] == '0' && (now.*pin)[bit] == '1'; }
  bool fell(Pin pin, std::size_t bit = 0) const { return (was.*pin)[bit] == '1' && (now.*pin)[bit] == '0'; }
};

/// The number on a bus, or -1 if a bit is x or z.
inline int value_of(const std::string& bus) {
  int value = 0;
  for (auto bit = bus.rbegin(); bit != bus.rend(); ++bit) {
    if (*bit != '0' && *bit != '1') return -1;
    value = value * 2 + (*bit - '0');
  }
  return value;
}

/// A packet of the separate command bus is a 4-bit header and a byte. Both go lowest bits first, two bits on
/// each edge of the clock. The header values are assumed, as is the die's number in the last three.
namespace sca {
inline constexpr int edges = 6;
inline constexpr unsigned header_bits = 4;
enum Header : unsigned {
  output = 0x0,
  address = 0x1,
  command = 0x2,
  select_lun = 0x3,
  open_burst = 0x7,
  close_burst = 0xf
};
}  // namespace sca

}  // namespace nandscope::tb
