#include "tb/stimulus/trace/formats/tracepoint.h"

namespace nandscope::tb {

Stamp TracepointClock::time_before(const Field* name, const Fields& fields) const {
  // perf may print a sample's period between the time and the event.
  const Field* after = name;
  while (after != fields.begin() && after[-1].text.back() != ':') --after;
  if (after == fields.begin()) throw BadLine("the event has no time; print it, as in perf script -F +time");
  // The latency format has 900us, and then a blank or a mark for a long delay before the colon.
  const bool apart = after[-1].text == ":" && after - 1 != fields.begin();
  const std::string_view text = apart ? after[-2].text : after[-1].text.substr(0, after[-1].text.size() - 1);
  const std::size_t unit = text.find_first_of("uU");
  if (unit != text.npos && Field{text.substr(unit, 2)}.is("us"))
    return Field{text.substr(0, unit)}.time(us, "time");
  if (!any_clock_ && text.find('.') == text.npos)
    throw BadLine("the trace's clock does not count seconds; say what it counts with trace.time_unit");
  return Field{text}.time(unit_, "time");
}

}  // namespace nandscope::tb
