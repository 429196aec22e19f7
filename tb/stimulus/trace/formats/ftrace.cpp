// The block layer's tracepoints, as ftrace, trace-cmd and perf script print them:
//   task ... seconds: [block:]block_rq_issue: major,minor RWBS [bytes] (command) sector + count ... [process]
#include <algorithm>

#include "tb/stimulus/trace/formats/block_layer.h"
#include "tb/stimulus/trace/formats/tracepoint.h"

namespace nandscope::tb {
namespace {

std::optional<BlockEvent> tracepoint_of(const Field& field) {
  const Field name = tracepoint_name(field);
  if (name.text.empty()) return std::nullopt;
  if (name.is("block_rq_issue")) return BlockEvent::dispatch;
  if (name.is("block_rq_complete")) return BlockEvent::complete;
  if (name.is("block_rq_insert")) return BlockEvent::insert;
  if (name.is("block_rq_requeue")) return BlockEvent::requeue;
  return std::nullopt;
}

/// A task's name may hold blanks, so no column is fixed.
const Field* find_tracepoint(const Fields& fields) {
  return std::find_if(fields.begin(), fields.end(), tracepoint_of);
}

/// The + of the range, or the end.
const Field* find_plus(const Field* tracepoint, const Fields& fields) {
  if (fields.end() - tracepoint < 6) return fields.end();
  const Field* plus =
      std::find_if(tracepoint + 4, fields.end(), [](const Field& field) { return field.text == "+"; });
  return plus + 1 == fields.end() ? fields.end() : plus;
}

class FtraceParser final : public Parser {
 public:
  explicit FtraceParser(const ParserSetup& setup)
      : units_(setup.units), clock_(setup), devices_(setup.devices) {}

  bool parse(const Fields& fields, Record& record) override {
    const Field* const name = find_tracepoint(fields);
    if (name == fields.end()) return false;
    const Field* const plus = find_plus(name, fields);
    if (plus == fields.end() || !is_device_number(name[1].text)) {
      throw BadLine("a block_rq event is: major,minor RWBS bytes (command) sector + count [process]");
    }
    if (!read_rwbs(name[2], plus[-1], plus[1], units_, record)) return false;
    record.block.event = *tracepoint_of(*name);
    record.time = clock_.time_before(name, fields);
    record.device = devices_.id(name[1].text);
    return true;
  }

  bool is_cut(const Fields& fields) const override {
    const Field* const name = find_tracepoint(fields);
    return name != fields.end() && fields.end() - find_plus(name, fields) < 3;
  }

 private:
  TraceUnits units_;
  TracepointClock clock_;
  Devices& devices_;
};

}  // namespace

bool is_ftrace_event(const Fields& fields) { return find_tracepoint(fields) != fields.end(); }

std::unique_ptr<Parser> make_ftrace_parser(const ParserSetup& setup) {
  return std::make_unique<FtraceParser>(setup);
}

}  // namespace nandscope::tb
