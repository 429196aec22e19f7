#pragma once

#include "tb/tests/check/checked.h"
#include "tb/tests/check/pin_script.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::tb {

using Settings = std::vector<std::string>;

/// A script of pins, on a part of which the checker is told everything.
struct Case {
  std::string rule;
  std::string words;
  Settings settings = {};
  Bus bus = Bus::ddr;
};

inline Checked check(const Case& script, const Delays& delays = {}) {
  const Scratch scratch;
  Settings settings = described_part;
  if (script.bus == Bus::sdr) settings.insert(settings.end(), {"bus.interface=sdr", "bus.rate=40"});
  if (script.bus == Bus::clocked) settings.insert(settings.end(), {"bus.interface=clocked", "bus.rate=200"});
  if (script.bus == Bus::sca) settings.emplace_back("controller.scheme=sca");
  settings.insert(settings.end(), script.settings.begin(), script.settings.end());
  WaveformCheck options;
  options.power_on = script.rule == "reset-first" || script.rule == "start-up";
  return Checked(Scratch::write("pins.vcd", pin_script(script.words, script.bus, delays)), settings, options);
}

}  // namespace nandscope::tb
