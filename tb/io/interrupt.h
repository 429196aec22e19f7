#pragma once

#include <array>
#include <csignal>

namespace nandscope::tb {

/// While it lives, Ctrl-C, SIGTERM or SIGHUP asks the work to stop; a second Ctrl-C ends the process.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  static bool raised() { return raised_; }

 private:
  static constexpr std::array<int, 3> signals{SIGINT, SIGTERM, SIGHUP};
  static inline volatile std::sig_atomic_t raised_ = 0;  // A handler can reach nothing else.

  std::array<struct sigaction, signals.size()> before_{};
};

}  // namespace nandscope::tb
