// A line of ftrace, trace-cmd or perf script: task ... time: [family:]name: fields
#pragma once

#include "tb/stimulus/trace/formats/format.h"

namespace nandscope::tb {

/// The name of the tracepoint that the field is, without its family and its colon; or else empty.
inline Field tracepoint_name(const Field& field) {
  if (field.text.back() != ':') return {};
  const std::string_view name = field.text.substr(0, field.text.size() - 1);
  return {name.substr(name.find(':') + 1)};
}

/// Reads the time before a tracepoint's name.
class TracepointClock {
 public:
  explicit TracepointClock(const ParserSetup& setup)
      : unit_(setup.units.time), any_clock_(setup.options.time_unit != 0) {}

  Stamp time_before(const Field* name, const Fields& fields) const;

 private:
  Time unit_;
  bool any_clock_;
};

}  // namespace nandscope::tb
