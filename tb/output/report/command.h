#pragma once

#include "tb/config/config.h"

namespace nandscope::tb {

/// What must be set, in this order, on top of the configuration's presets to give it.
std::vector<Setting> changes_from_presets(const Config& config);

/// The `nandscope run` that gives this configuration. It needs no file but the traces.
std::string run_command_line(const Config& config);

}  // namespace nandscope::tb
