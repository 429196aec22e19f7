// The conditions of a run in a few words, taken from its keys.
#pragma once

#include "tb/config/config.h"

namespace nandscope::tb {

/// Phrases such as "3.84 TB" or "depth 32". Each place in the list has one subject, and may be empty.
using Facts = std::vector<std::string>;

/// Whether the key describes the drive, and not its load or the state that it starts in.
bool is_drive_key(std::string_view key);

/// The presets and files that make the drive, as in "tlc + pcie4".
std::string drive_name(const Config& config);
/// As in " with bus.rate=800", or only a count if there are many. Those of the load are left out.
std::string with_changes(const std::vector<Setting>& changes);
/// "fresh", "aged" or how full.
std::string starting_state(const Config& config);

/// The most requests that one stream has under way. Those beyond `host.queue_depth` wait in the host.
std::uint64_t depth_of(const WorkloadOptions& stream, const Config& config);
/// The same of all streams, as in "depth 16" or "depth 128 (32 in the drive)".
std::string depth_text(const Config& config);

/// Its name, capacity, geometry, buses, status scheme and link.
Facts drive_facts(const Config& config);
/// The requests, their depth or rate, and the starting state.
Facts load_facts(const Config& config);

/// Empties each of the `facts` that differs from its counterpart. With none yet, it takes all.
void keep_common(Facts& facts, const Facts& others);
/// Those that are not empty, with commas between them.
std::string facts_text(Facts facts);

}  // namespace nandscope::tb
