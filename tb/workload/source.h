#pragma once

#include <cstdint>

#include "ftl/request.h"

namespace nandscope::tb {

/// One request of a workload, before the host issues it.
struct Access {
  ftl::RequestOp op = ftl::RequestOp::read;
  Time time = 0;             ///< Since the workload's start; never decreasing. Ignored in closed loop.
  std::uint64_t offset = 0;  ///< In bytes, within the drive.
  std::uint64_t bytes = 0;
  std::uint64_t line = 0;  ///< In the trace; 0 for a generated request.
};

/// A stream of requests: a trace or the generator.
class Source {
 public:
  virtual ~Source() = default;
  /// Returns false at the end. Throws an InputError at a line that cannot be used.
  virtual bool next(Access& access) = 0;
  /// The share delivered so far, or a negative number if that is unknown.
  virtual double progress() const = 0;
};

}  // namespace nandscope::tb
