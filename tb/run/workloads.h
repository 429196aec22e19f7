#pragma once

#include "tb/config/config.h"
#include "tb/monitors/stats/json.h"
#include "tb/stimulus/host/host.h"
#include "tb/stimulus/trace/trace.h"

namespace nandscope::tb {

/// Opens the trace or generator of each copy of each stream, in the order of their names. Their
/// indices are those of streams_of().
std::vector<HostStream> open_streams(const Config& config);

/// What became of a trace's lines. Appends to `notes` what a user should be told.
Json trace_json(const TraceSource& trace, std::vector<std::string>& notes);

/// A lone closed loop of writes that is given neither a length nor a warm-up first writes twice what the
/// buffer holds, unmeasured. Any other configuration comes back as it is.
Config with_default_warmup(Config config);

}  // namespace nandscope::tb
