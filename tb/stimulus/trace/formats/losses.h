#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nandscope::tb {

/// Adds up what a capture's own remarks say that it lost.
class Losses {
 public:
  /// For a line that holds no request.
  void read(std::string_view line);
  /// A sentence; empty if nothing was lost.
  std::string note() const;

 private:
  std::uint64_t events_ = 0;
  bool uncounted_ = false;  // Some remark gave no number of events.
};

}  // namespace nandscope::tb
