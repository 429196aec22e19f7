// blkparse's default output: major,minor cpu sequence seconds pid action RWBS sector + count [process]
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "hw/base/error.h"
#include "tb/trace/formats/format.h"

namespace nandscope::tb {
namespace {

using ftl::RequestOp;

namespace column {
enum : std::uint8_t { device, cpu, sequence, time, pid, action, rwbs, sector, plus, count };
}

/// A request gives several events, of which one kind must count. Nearest to the drive's view come those sent
/// to the driver, then queued, inserted and completed.
constexpr std::string_view actions = "DQIC";

bool starts_with_device(const Fields& fields) {
  const std::string_view text = fields[column::device].text;
  const std::size_t comma = text.find(',');
  return comma != text.npos && comma != 0 && absl::ascii_isdigit(text[comma - 1]);
}

std::size_t rank_of(const Field& action) {
  return action.text.size() == 1 ? actions.find(absl::ascii_toupper(action.text[0])) : actions.npos;
}

std::size_t best_rank_in(const Sample& sample) {
  std::size_t best = actions.npos;
  Fields fields(sample.separator);
  for (const std::string_view line : sample.lines) {
    fields.split(line);
    if (is_blkparse_event(fields)) best = std::min(best, rank_of(fields[column::action]));
  }
  return best == actions.npos ? 0 : best;
}

class BlkparseParser final : public Parser {
 public:
  explicit BlkparseParser(const ParserSetup& setup)
      : guessed_(setup.options.action.empty()),
        rank_(guessed_ ? best_rank_in(setup.sample) : rank_of(Field{setup.options.action})),
        units_(setup.units),
        devices_(setup.devices) {
    if (rank_ == actions.npos) throw InputError("trace.action: choose D, Q, I or C");
  }

  bool parse(const Fields& fields, Record& record) override {
    if (!is_blkparse_event(fields)) {
      // blkparse also writes remarks and a summary, in which there is no device or range.
      const auto is_plus = [](const Field& field) { return field.text == "+"; };
      if (starts_with_device(fields) || std::any_of(fields.begin(), fields.end(), is_plus)) refuse();
      return false;
    }
    const std::size_t rank = rank_of(fields[column::action]);
    if (guessed_ && rank < rank_) {
      throw BadLine(
          fmt::format("the file starts with {} events only, but here is a {} event; say which of them "
                      "count with trace.action",
                      actions[rank_], actions[rank]));
    }
    if (rank != rank_) return false;

    const std::string rwbs = absl::AsciiStrToUpper(std::string(fields[column::rwbs].text));
    const std::size_t letter = rwbs.find_first_of("RWD");
    const bool has_range = fields.size() > column::count && fields[column::plus].text == "+";
    // Commands without a range still name their process, so any other short line has been cut.
    if (!has_range && fields[fields.size() - 1].text.back() != ']') refuse();

    record.offset = has_range ? units_.offset_of(fields[column::sector]) : 0;
    record.bytes = has_range ? units_.size_of(fields[column::count]) : 0;
    if (record.bytes == 0 && rwbs.rfind('F', 0) == 0) {
      record.op = RequestOp::flush;
    } else if (letter == rwbs.npos || !has_range) {
      return false;
    } else {
      record.op = rwbs[letter] == 'R'   ? RequestOp::read
                  : rwbs[letter] == 'W' ? RequestOp::write
                                        : RequestOp::trim;
    }
    record.time = fields[column::time].time(units_.time, "time");
    record.device = devices_.id(fields[column::device].text);
    return true;
  }

 private:
  [[noreturn]] static void refuse() {
    throw BadLine(
        "this is not a blkparse event: major,minor cpu sequence seconds pid action RWBS sector + count");
  }

  bool guessed_;
  std::size_t rank_;
  TraceUnits units_;
  Devices& devices_;
};

}  // namespace

bool is_blkparse_event(const Fields& fields) {
  return fields.size() > column::rwbs && starts_with_device(fields) && fields[column::cpu].plain &&
         fields[column::sequence].plain && !fields[column::action].plain;
}

std::unique_ptr<Parser> make_blkparse_parser(const ParserSetup& setup) {
  return std::make_unique<BlkparseParser>(setup);
}

}  // namespace nandscope::tb
