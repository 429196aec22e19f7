#pragma once

#include <cstdint>

#include "tb/config/config.h"
#include "tb/monitors/stats/json.h"

namespace nandscope::tb {

/// Decides whether the run's rate lasts. An even rate is not enough: the drive must also be in the state in
/// which this load would leave it. It completes `steady_state`, and adds a note for each reason against, with
/// the way to the lasting figure. `written` is all the host's bytes, those of the warm-up included.
void add_verdict(const Config& config, std::uint64_t written, Json& result);

}  // namespace nandscope::tb
