#pragma once

#include "ftl/request.h"

namespace nandscope::ftl {

/// A request as a host submits it. The front end gives it its `id`.
struct Submission : Request {
  /// Empty unless it is scattered. Then it crosses the link as one, and the FTL gets a request for each
  /// range.
  std::vector<ByteRange> ranges;
  Time link_time = 0;          ///< Result: spent on the link or waiting for it.
  std::uint64_t expected = 0;  ///< A monitor's own: its digest of what a read must return.

  // The front end's own.
  std::vector<Time> units_ready;
  std::size_t ranges_left = 0;
  Submission* whole = nullptr;  ///< Of the request for one range.
};

}  // namespace nandscope::ftl
