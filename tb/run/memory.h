// The limits that a container, a batch job or a shell puts on this process. validate() knows only the
// machine's memory, as the process that plans a sweep is often held tighter than those that run its points.
#pragma once

#include <string>

#include "tb/config/config.h"

namespace nandscope::tb {

/// In bytes: the least limit on this process's control group and those above it, or UINT64_MAX. `root` is
/// the folder that holds proc/ and sys/.
std::uint64_t cgroup_memory_limit(const std::string& root = "/");

/// Returns `config`, or throws an InputError with the figures if the drive would outgrow the control group.
const Config& within_cgroup(const Config& config);

/// For when the drive's tables could not be reserved: throws an InputError with the figures if this process
/// has a limit on its address space.
void blame_address_limit(const Config& config);

}  // namespace nandscope::tb
