#include "tb/stimulus/trace/formats/losses.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace nandscope::tb {
namespace {

bool holds_mark(std::string_view line, std::string_view mark) { return line.find(mark) != line.npos; }

/// The number that follows the mark, or 0. blkparse may group its digits with commas.
std::uint64_t number_after(std::string_view mark, std::string_view line) {
  const std::size_t at = line.find(mark);
  if (at == line.npos) return 0;
  std::string digits(line.substr(at + mark.size(), 24));
  digits.erase(std::remove(digits.begin(), digits.end(), ','), digits.end());
  std::uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

/// ftrace's header gives the events in its buffer, a slash, and those that were written.
std::uint64_t overwritten(std::string_view mark, std::string_view line) {
  if (!holds_mark(line, mark)) return 0;
  line.remove_prefix(line.find(mark));
  const std::uint64_t kept = number_after(mark, line), written = number_after("/", line.substr(mark.size()));
  return written - std::min(kept, written);
}

}  // namespace

void Losses::read(std::string_view line) {
  const auto starts = [line](std::string_view start) { return line.substr(0, start.size()) == start; };
  if (starts("CPU:")) {  // ftrace and trace-cmd.
    if (!holds_mark(line, "LOST") && !holds_mark(line, "DROPPED")) return;
    const std::uint64_t count = number_after("[LOST ", line) + number_after("[", line);
    events_ += count;
    uncounted_ |= count == 0;
  } else if (starts("#")) {
    events_ += overwritten("entries-written: ", line) + (starts("# latency:") ? overwritten(", #", line) : 0);
  } else if (starts("Possibly lost ") || starts("lost ")) {  // biosnoop.
    events_ += number_after("lost ", line);
  } else if (starts("Skips: ")) {  // blkparse.
    events_ += number_after("(", line);
  } else if (starts("Processed ")) {  // perf, which counts chunks.
    uncounted_ |= holds_mark(line, " lost ");
  }
}

std::string Losses::note() const {
  if (events_ == 0 && !uncounted_) return {};
  const std::string count = events_ == 0 ? "some" : fmt::format("{}{}", uncounted_ ? "over " : "", events_);
  return fmt::format(
      "The capture says that it lost {} events, so the real load was heavier. Capture it again with a larger "
      "buffer.",
      count);
}

}  // namespace nandscope::tb
