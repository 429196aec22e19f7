#pragma once

#include <utility>

#include "ftl/core/job.h"
#include "hw/base/pool.h"

namespace nandscope::ftl {

/// Makes, splits and ends jobs.
class JobPool {
 public:
  explicit JobPool(std::uint32_t unit_size) : unit_size_(unit_size) {}

  Job& make(Task task, Lpn lpn, std::uint32_t units, std::uint64_t request, Request* host = nullptr) {
    Job& job = host ? hosts_.make() : others_.make();
    job.host = host;
    job.lpn = lpn;
    job.request = request;
    job.task = task;
    job.units = job.open_units = static_cast<std::uint8_t>(units);
    return job;
  }
  void free(Job& job) { job.host ? hosts_.free(static_cast<HostJob&>(job)) : others_.free(job); }
  std::size_t in_use() const { return hosts_.in_use() + others_.in_use(); }

  /// The one way in which a unit ends.
  void finish(Job& job, std::uint32_t unit = 0) {
    job.client->on_done(job, unit);
    if (--job.open_units == 0) free(job);
  }

  /// Leaves a job its first units, of which none has ended. Returns the rest as another job, or null.
  Job* split(Job& job, std::uint32_t units) {
    if (units == job.units) return nullptr;
    Job& rest = job.host ? hosts_.make(static_cast<HostJob&>(job)) : others_.make(job);
    rest.lpn = job.lpn_of(units);
    rest.units = rest.open_units = static_cast<std::uint8_t>(job.units - units);
    std::copy(job.tags.begin() + units, job.tags.end(), rest.tags.begin());
    job.units = job.open_units = static_cast<std::uint8_t>(units);
    job.bytes = std::min(job.bytes, units * unit_size_ - job.column);
    rest.column = 0;
    rest.bytes -= job.bytes;
    return &rest;
  }
  /// Cuts a job into pieces as long as `length` says of what is left, and hands each to `action`.
  template <class Length, class Action>
  void in_pieces(Job& job, Length length, Action action) {
    for (Job* piece = &job; piece;) {
      Job* const rest = piece->units > 1 ? split(*piece, length(*piece)) : nullptr;
      action(*std::exchange(piece, rest));
    }
  }

 private:
  std::uint32_t unit_size_;
  Pool<HostJob> hosts_;
  Pool<Job> others_;
};

}  // namespace nandscope::ftl
