#pragma once

#include "ftl/front/config.h"

namespace nandscope::tb {

using ftl::Arbitration;
using ftl::LinkOptions;

inline constexpr std::uint32_t deepest_queue = 1 << 20;

enum class Replay : std::uint8_t { timed, closed };

/// The `host.*` keys.
struct HostOptions : ftl::FrontConfig {
  Replay replay = Replay::timed;
  std::uint64_t warmup = 0;
  std::uint32_t least_erases = 0;  ///< For each plane.
};

}  // namespace nandscope::tb
