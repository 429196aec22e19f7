// What a host asks of the drive.
#pragma once

#include <vector>

#include "hw/base/random.h"
#include "hw/nand/command.h"

namespace nandscope::ftl {

/// A logical page number.
using Lpn = Index<struct LpnKind, std::uint64_t>;

enum class RequestOp : std::uint8_t { read, write, trim, flush };

/// Where the time went, along the path of the page that finished last. The rest of the latency is queueing.
struct RequestTimes {
  bool reached_flash = false;
  hw::DieAddress die;
  Time command = 0;
  Time array = 0;
  Time notice = 0;
  Time bus_wait = 0;
  Time transfer = 0;
  Time collection = 0;  ///< Waiting for, or behind, garbage collection.
};

/// Requests that share a page take effect in the order in which they were sent.
struct Request : Carried {
  RequestOp op = RequestOp::read;
  std::uint64_t id = 0;      ///< Rises in the order sent.
  std::uint64_t offset = 0;  ///< In bytes.
  std::uint64_t bytes = 0;   ///< A trim drops only the pages that it covers whole.

  std::vector<hw::Tag> tags;  ///< Result of a read: what each page touched holds.
  RequestTimes times;         ///< Result.

  // The drive's own.
  std::uint64_t parts_left = 0;
  Time due = 0;  ///< When the firmware starts it.
  Request* next_arrival = nullptr;
};

/// What a trimmed page holds.
inline constexpr hw::Tag zeros_tag = 0;

/// What a page holds before the run, whether prefilled or placed on first touch.
constexpr hw::Tag initial_tag(Lpn page) { return static_cast<hw::Tag>(scramble(page + 1)) | 1; }

/// The effect of writes on a page's tag. A partial write keeps a trace of the old tag, so that a
/// read-modify-write from the wrong page shows. Edits compose before the old tag is known.
struct Edit {
  hw::Tag keep = 1;
  hw::Tag add = 0;

  static constexpr Edit of_write(std::uint64_t request, Lpn page, bool whole_page) {
    return {whole_page ? 0 : 0x9e3779b1U, static_cast<hw::Tag>(scramble(scramble(request + 1) + page))};
  }
  constexpr hw::Tag applied_to(hw::Tag old) const { return old * keep + add; }
  constexpr Edit then(Edit next) const { return {keep * next.keep, next.applied_to(add)}; }
};

}  // namespace nandscope::ftl
