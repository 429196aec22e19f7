#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tb/trace/formats/format.h"
#include "tb/trace/text/line_reader.h"

namespace nandscope::tb {

inline constexpr std::uint64_t largest_transfer = 1 * GiB;
inline constexpr std::uint64_t largest_trim = 64 * GiB;

/// Every line read is counted as exactly one of these.
struct LineCounts {
  std::uint64_t requests = 0;
  std::uint64_t blank = 0;  ///< Or only a comment.
  std::uint64_t headings = 0;
  std::uint64_t other_events = 0;
  std::uint64_t zero_length = 0;
  std::uint64_t other_devices = 0;

  std::uint64_t skipped() const { return blank + headings + other_events + zero_length; }
  std::uint64_t lines() const { return requests + skipped() + other_devices; }
  /// The lines that gave no request, as a sentence; empty if there are none.
  std::string note() const;
};

/// One pass over a trace's requests in the file's order, with `trace.device` and `trace.first` applied.
class TraceReader {
 public:
  /// An empty `format` is recognised from the content.
  TraceReader(const std::string& path, std::string_view format, const TraceOptions& options);

  /// Returns false at the end. A bad line, or a trace without a request, is an InputError.
  bool next(Record& record);

  /// Reads the rest of the trace for its times alone, and returns a bound on their steps backwards.
  Stamp largest_step_back();

  const Format& format() const { return *format_; }
  const LineReader& lines() const { return lines_; }
  const LineCounts& counts() const { return counts_; }
  const std::vector<std::string>& device_names() const { return devices_.names(); }
  /// The devices met so far that `trace.device` lets through.
  std::uint64_t devices() const { return devices_wanted_; }
  double progress() const;

 private:
  bool parse(std::string_view line, Record& record);
  void skip_heading(std::string_view line, const BadLine& problem);
  bool admit(Record& record);
  void meet_devices();
  [[noreturn]] void refuse_size(const Record& record) const;
  [[noreturn]] void refuse_empty() const;

  LineReader lines_;
  std::string only_device_;
  std::uint64_t limit_;
  const Format* format_ = nullptr;
  Time time_unit_ = 0;
  Fields fields_{Separator::blanks};
  Devices devices_;
  std::unique_ptr<Parser> parser_;
  std::vector<std::uint8_t> wanted_;  ///< By device.
  std::uint64_t devices_wanted_ = 0;
  std::vector<std::string> headings_;
  LineCounts counts_;
};

}  // namespace nandscope::tb
