// What the end of a run can suggest.
#pragma once

#include <optional>
#include <string>

#include "tb/monitors/decode/listing.h"
#include "tb/monitors/decode/timing_modes.h"

namespace nandscope::tb {

/// Names the slowest SDR mode in which the first target would allow every time that was too short.
std::optional<std::string> mode_hint(const Margins& margins, Time tolerance, const TimingModes& modes);

/// Pins do not show when a host samples DQ. But one that samples too late never sees a die become ready.
std::optional<std::string> sampling_hint(const Traffic& traffic, const hw::BusConfig& bus);

}  // namespace nandscope::tb
