#pragma once

#include "tb/check/pins/command_decoder.h"
#include "tb/check/vcd/pin_map.h"

namespace nandscope::tb {

struct WaveformCheck {
  /// Takes a time, the name of a target or die, and a line about it.
  using Note = std::function<void(Time time, const std::string& where, std::string_view text)>;

  PinMap map;
  RuleSet rules = RuleSet().set();
  Time from = 0;  ///< Anything earlier is skipped.
  std::function<void(const Finding& finding, const std::string& where)> on_finding;
  Note on_command;  ///< May be empty.

  struct Result {
    RuleSet rules;  ///< Those that were applied.
    Traffic traffic;
    std::size_t channels = 0;
    std::size_t targets = 0;
    Time begin = 0;
    Time end = 0;
    bool partial = false;  ///< It stopped at `end`, as InterruptGuard::raised().
  };

  /// Decodes the rest of the file. Under `paper` timing only the die's rules apply.
  Result run(VcdReader& vcd, const hw::Config& config) const;
};

}  // namespace nandscope::tb
