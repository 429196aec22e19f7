#pragma once

#include <chrono>
#include <string_view>

namespace nandscope::tb {

/// A line on standard error that is redrawn in place and wiped at the end. It appears only on a terminal,
/// and only once the work has taken a noticeable time.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { wipe(); }

  /// Whether it is time to draw again.
  bool due() const { return on_terminal_ && Clock::now() >= next_; }
  /// A negative `share` draws the text alone.
  void draw(double share, std::string_view text);
  void wipe();

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_, next_;
};

}  // namespace nandscope::tb
