// Commands as text that a shell reads back word for word.
#pragma once

#include "tb/config/config.h"

namespace nandscope::tb {

/// The words, in quotes where they need them.
std::string shell_line(const std::vector<std::string>& words);

/// The `nandscope run` that gives this configuration. It needs no file but the traces.
std::string run_command_line(const Config& config);

}  // namespace nandscope::tb
