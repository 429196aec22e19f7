#pragma once

#include <functional>

#include "tb/config/config.h"

namespace nandscope::tb {

/// Gives the reason why a configuration cannot run, or "" if it can.
using Objection = std::function<std::string(const Config&)>;

/// Settings such as `ftl.parity=24` that overcome every objection, or none if none were found. They give
/// round values, near the present ones, to keys that the objections name.
std::vector<std::string> remedy_for(const Config& config, const Objection& objection);

}  // namespace nandscope::tb
