#pragma once

#include "ftl/scheduling/operation.h"

namespace nandscope::ftl {

/// Orders the reads and programs that wait for each die. They never depend on each other, so any order is
/// correct. Collection is not its concern.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Adds the jobs that the die does next. If it adds none, it is asked again when the die's queues change.
  virtual void choose(Operation& next) = 0;
  /// Whether the host's reads also pass the programs that a controller holds but has not begun.
  virtual bool reads_go_first() const { return false; }
};

std::unique_ptr<Scheduler> make_first_come(const Setup& setup);
std::unique_ptr<Scheduler> make_read_first(const Setup& setup);
std::unique_ptr<Scheduler> make_sprinkler(const Setup& setup);
std::unique_ptr<Scheduler> make_always_parallel(const Setup& setup);
std::unique_ptr<Scheduler> make_harmless_parallel(const Setup& setup);

}  // namespace nandscope::ftl
