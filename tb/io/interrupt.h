#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <csignal>
#include <string>
#include <string_view>

namespace nandscope::tb {

/// While it lives, Ctrl-C, SIGTERM or SIGHUP asks the work to stop; a second Ctrl-C ends the process.
class InterruptGuard {
 public:
  /// For work that has nothing to report yet, and never looks at raised(): until defer(), a signal prints
  /// `last_words` and exits with status 1. No destructor runs then, so write to no OutputFile before defer().
  explicit InterruptGuard(std::string_view last_words);
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  void defer();
  /// Not for a pipe, which could keep the work waiting for ever.
  void defer_if_file(const std::string& path);
  static bool raised() { return raised_; }

 private:
  static constexpr std::array<int, 3> signals{SIGINT, SIGTERM, SIGHUP};
  static void handle(int signal);

  // A handler can reach nothing else.
  static inline volatile std::sig_atomic_t raised_ = 0;
  static inline std::atomic<const InterruptGuard*> impatient_ = nullptr;

  std::string last_words_;
  pid_t speaker_;  // Not a child, which gets the same Ctrl-C.
  std::array<struct sigaction, signals.size()> before_{};
};

}  // namespace nandscope::tb
