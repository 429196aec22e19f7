#pragma once

#include "ftl/allocation/binder.h"
#include "ftl/mapping/page_map.h"

namespace nandscope::ftl {

/// Puts Setup::prefill_pages on a new drive in no simulated time: in address order, or with
/// Config::precondition as endless random writes to them would have left them.
void prefill(const Setup& setup, Space& space, PageMap& map, Binder& binder,
             const PolicyRow<VictimPolicy>& victim_policy);

/// The memory that this takes.
std::uint64_t prefill_bytes(const Setup& setup);

}  // namespace nandscope::ftl
