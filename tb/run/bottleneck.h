#pragma once

#include "ftl/stats.h"
#include "tb/config/config.h"
#include "tb/monitors/stats/flash_stats.h"

namespace nandscope::tb {

/// `bottleneck` of docs/results.md. To add a resource, add a row in bottleneck.cpp.
Json find_bottleneck(const Config& config, const Json& result, const FlashStats::Loads& flash,
                     const ftl::Stats& work);

}  // namespace nandscope::tb
