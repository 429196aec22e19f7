// Writes pins from a line of words, with nothing of the model or its waveform writer.
#pragma once

#include <string>

#include "hw/base/units.h"

namespace nandscope::tb {

/// The delays that a script is drawn with. The defaults are well within ONFI's limits.
struct Delays {
  Time wp = 20 * ns, wh = 20 * ns, cs = 40 * ns, ch = 20 * ns, ceh = 50 * ns;
  Time cals = 18 * ns, calh = 10 * ns, ds = 18 * ns, dh = 10 * ns;
  Time wb = 150 * ns, busy = 50 * ns, rr = 50 * ns, whr = 100 * ns, rhw = 150 * ns, to_data = 500 * ns;
  Time pre = 20 * ns, high = 30 * ns, low = 30 * ns, post = 60 * ns, post_hold = 30 * ns;
  Time clock = 10 * ns;             ///< Of the clocked NV-DDR, as are the next.
  int cad = 3, wrck = 2, ckwr = 4;  ///< In clocks.
  Time dqss = 10 * ns;
  Time ca_edge = 3 * ns;
  Time skew = 0;                 ///< Of a die's DQ after its DQS.
  Time rea = 0, rhoh = 15 * ns;  ///< With `rea`, a die in SDR drives each byte only for so long.
  const char* released = "z";    ///< What DQ is then.
};

enum class Bus { ddr, sdr, sca, clocked };

/// A VCD of scope `tb`, in which target 0 starts enabled. The words are:
///
///     30            a command             @1.0.5.3   a full address: die, plane, block, page
///     r1.0.5.3      a row address         c64        a column address; a7 is one address byte
///     =E0           a status byte         out, in    four bytes of data
///     <2C88, >0500  these bytes out, or in; xx and zz are levels
///     ddr           the rest is drawn under DDR; so for clocked
///     ready         R/B# falls and rises  ce:10      each target's CE#, target 0 last
///     +500          so many ns pass       cle:x      a pin is set until further notice; re_c is 0 at first
///     sce0, sct0    SCA's frame for a die; p9 is a packet with header 9, and half one cut short
std::string pin_script(const std::string& words, Bus bus = Bus::ddr, const Delays& delays = {});

}  // namespace nandscope::tb
