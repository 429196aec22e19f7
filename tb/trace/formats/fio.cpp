// fio's iolog: [time] file action [offset length]. Only version 3 has the time, and only version 2 has waits.
#include <fmt/format.h>

#include "tb/trace/formats/format.h"

namespace nandscope::tb {
namespace {

using ftl::RequestOp;

class FioParser final : public Parser {
 public:
  explicit FioParser(const ParserSetup& setup) : units_(setup.units), devices_(setup.devices) {}

  bool parse(const Fields& fields, Record& record) override {
    if (is_fio_header(fields)) {
      version_ = fields[2].count("version");
      return false;
    }
    if (version_ != 2 && version_ != 3) {
      throw BadLine("an iolog must start with 'fio version 2 iolog' or 'fio version 3 iolog'");
    }
    const std::size_t file = version_ == 3 ? 1 : 0;
    if (fields.size() < file + 2) refuse();
    const Field& action = fields[file + 1];
    if (action.is("add") || action.is("open") || action.is("close")) return false;

    const bool flush = action.is("sync") || action.is("datasync") || action.is("sync_file_range");
    if (version_ == 2 && action.is("wait") && fields.size() > 2) {
      const Stamp wait = fields[2].time(units_.time, "wait");
      if (wait >= shortest_wait) waited_ += wait;
      if (waited_ > longest_waited) throw BadLine("the waits add up to more than a million years");
      return false;
    }
    if (!flush && fields.size() != file + 4) refuse();

    record.op = flush ? RequestOp::flush : op_of(action);
    record.time = version_ == 3 ? fields[0].time(units_.time, "time") : waited_;
    record.offset = flush ? 0 : units_.offset_of(fields[file + 2]);
    record.bytes = flush ? 0 : units_.size_of(fields[file + 3]);
    record.device = devices_.id(fields[file].text);
    return true;
  }

 private:
  static constexpr Time shortest_wait = 100 * us;  // fio ignores shorter ones.
  static constexpr Stamp longest_waited = Stamp{365'000'000} * day;

  static RequestOp op_of(const Field& action) {
    if (action.is("read")) return RequestOp::read;
    if (action.is("write")) return RequestOp::write;
    if (action.is("trim")) return RequestOp::trim;
    throw BadLine(
        fmt::format("the action {} is unknown; an iolog has read, write, trim, sync, datasync, add, open, "
                    "close and, in version 2, wait",
                    excerpt(action.text)));
  }

  [[noreturn]] void refuse() const {
    throw BadLine(fmt::format("a line of a version {} iolog is: {}file action offset length", version_,
                              version_ == 3 ? "time " : ""));
  }

  TraceUnits units_;
  Devices& devices_;
  std::uint64_t version_ = 0;
  Stamp waited_ = 0;
};

}  // namespace

bool is_fio_header(const Fields& fields) {
  return fields.size() == 4 && fields[0].is("fio") && fields[1].is("version") && fields[3].is("iolog");
}

std::unique_ptr<Parser> make_fio_parser(const ParserSetup& setup) {
  return std::make_unique<FioParser>(setup);
}

}  // namespace nandscope::tb
