#pragma once

#include <optional>

#include "tb/config/config.h"

namespace nandscope::tb {

struct FoundRequest {
  std::uint64_t id = 0;
  Time start = 0;
  Time end = 0;
  std::vector<std::uint32_t> channels;  ///< That carried it. Empty if it never reached the flash.
  std::optional<hw::DieAddress> die;    ///< Of the page that finished last.
};

/// Finds a request, or with no `id` the slowest after the warm-up, by running the simulation in a child
/// process. This one can then run it again, to the same effect. Throws an InputError if there is none.
FoundRequest find_request(const Config& config, std::optional<std::uint64_t> id);

}  // namespace nandscope::tb
