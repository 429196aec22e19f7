// The parser of every format that has one request a line, in fixed columns.
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "hw/base/error.h"
#include "tb/trace/formats/format.h"

namespace nandscope::tb {
namespace {

using ftl::RequestOp;

constexpr std::size_t absent = Fields::most;

std::vector<std::string> words_of(std::string_view list) {
  return absl::StrSplit(absl::AsciiStrToLower(std::string(list)), absl::ByAnyChar(",; \t"),
                        absl::SkipEmpty());
}

/// Which column holds what.
struct Layout {
  std::size_t time = absent;
  std::size_t elapsed = absent;  ///< If present, `time` is that of the completion.
  std::size_t op = absent;
  std::size_t offset = absent;
  std::size_t size = absent;
  std::vector<std::size_t> device;
  std::size_t count = 0;
  bool allows_more = false;
  bool op_may_be_blank = false;

  explicit Layout(std::string_view columns) {
    for (const std::string& role : words_of(columns)) {
      if (allows_more) refuse("... must come last");
      if (role == "...") {
        allows_more = true;
        continue;
      }
      if (count == Fields::most - 1) refuse(fmt::format("the limit is {} columns", count));
      if (role == "device") {
        device.push_back(count);
      } else if (role != "-") {
        std::size_t& column = column_of(role);
        if (column != absent) refuse(fmt::format("{} appears twice", role));
        column = count;
        op_may_be_blank |= role == "op?";
      }
      ++count;
    }
    if (op == absent || offset == absent || size == absent) refuse("op, offset and size each need a column");
  }

 private:
  std::size_t& column_of(const std::string& role) {
    if (role == "time") return time;
    if (role == "elapsed") return elapsed;
    if (role == "op" || role == "op?") return op;
    if (role == "offset") return offset;
    if (role == "size") return size;
    refuse(fmt::format("{} is not a role", excerpt(role)));
  }

  [[noreturn]] static void refuse(std::string_view problem) {
    throw InputError(fmt::format(
        "trace.columns: {}; give each column one of time, device, op, offset, size, elapsed or -, as in "
        "\"time,-,op,offset,size\"",
        problem));
  }
};

class OpReader {
 public:
  explicit OpReader(const OpCodes& codes) : kind_(codes.kind) {
    add(codes.read, RequestOp::read);
    add(codes.write, RequestOp::write);
    expected_ = kind_ == OpCodes::hex_flags ? "hexadecimal flags"
                : words_.empty()
                    ? "R, Read, W, Write, trim or flush; trace.read_ops and trace.write_ops name others"
                    : fmt::format("{} for a read or {} for a write", codes.read, codes.write);
    if (kind_ == OpCodes::words) {
      add("r,read,rs", RequestOp::read);
      add("w,write,ws", RequestOp::write);
      add("t,trim,d,discard,unmap", RequestOp::trim);
      add("f,flush,sync", RequestOp::flush);
    }
    for (std::size_t code = 0; code < by_character_.size(); ++code) {
      const char character = static_cast<char>(code);
      by_character_[code] = search(Field{{&character, 1}});
    }
  }

  std::optional<RequestOp> find(const Field& field) const {
    const bool one_character =
        field.text.size() == 1 || (field.text.size() == 3 && field.text.substr(1) == ".0");
    return one_character ? by_character_[static_cast<unsigned char>(field.text[0])] : search(field);
  }

  bool skips_others() const { return kind_ == OpCodes::among_events; }
  const std::string& expected() const { return expected_; }

 private:
  void add(std::string_view list, RequestOp op) {
    for (std::string& word : words_of(list)) words_.emplace_back(std::move(word), op);
  }

  std::optional<RequestOp> search(const Field& field) const {
    if (kind_ == OpCodes::hex_flags) {
      const char* start = field.text.data() + (Field{field.text.substr(0, 2)}.is("0x") ? 2 : 0);
      const char* end = field.text.data() + field.text.size();
      std::uint32_t flags = 0;
      const auto [stop, error] = std::from_chars(start, end, flags, 16);
      if (error != std::errc{} || stop != end) return std::nullopt;
      return flags & 1 ? RequestOp::read : RequestOp::write;
    }
    for (const auto& [word, op] : words_) {
      if (word.size() == field.text.size() && field.is(word)) return op;
    }
    return std::nullopt;
  }

  OpCodes::Kind kind_;
  std::vector<std::pair<std::string, RequestOp>> words_;
  std::array<std::optional<RequestOp>, 256> by_character_;
  std::string expected_;
};

OpCodes op_codes_of(const ParserSetup& setup) {
  const TraceOptions& options = setup.options;
  if (options.read_ops.empty() && options.write_ops.empty()) return setup.format.ops;
  if (options.read_ops.empty() || options.write_ops.empty()) {
    throw InputError("trace.read_ops and trace.write_ops: set both or neither");
  }
  const bool among_events = setup.format.ops.kind == OpCodes::among_events;
  return {among_events ? OpCodes::among_events : OpCodes::words, options.read_ops, options.write_ops};
}

class ColumnParser final : public Parser {
 public:
  explicit ColumnParser(const ParserSetup& setup)
      : columns_(setup.options.columns.empty() ? setup.format.columns : setup.options.columns),
        name_(setup.format.name),
        layout_(columns_),
        ops_(op_codes_of(setup)),
        units_(setup.units),
        whole_times_(units_.time == ns && !setup.options.time_unit),
        devices_(setup.devices) {
    if (!units_.time && layout_.time != absent) {
      throw InputError("trace.time_unit: say what the times of your columns count, such as s, ms, us or ns");
    }
  }

  bool parse(const Fields& fields, Record& record) override {
    const std::optional<RequestOp> op =
        layout_.op < fields.size() ? ops_.find(fields[layout_.op]) : std::nullopt;
    if (!op && ops_.skips_others()) return false;
    if (fields.size() != layout_.count) check_count(fields);
    if (!op) return blank_op(fields[layout_.op]);

    record.op = *op;
    record.time = layout_.time == absent ? 0 : time_of(fields[layout_.time]);
    if (layout_.elapsed != absent) record.time -= fields[layout_.elapsed].time(units_.time, "elapsed time");
    record.offset = units_.offset_of(fields[layout_.offset]);
    record.bytes = units_.size_of(fields[layout_.size]);
    record.device = device_of(fields);
    return true;
  }

  void read_header(const Fields& fields) override {
    if (ops_.skips_others()) return follow_event_header(fields);
    if (fields.size() != layout_.count) return;
    const std::pair<std::string_view, std::size_t> known[] = {
        {"timestamp", layout_.time}, {"offset", layout_.offset}, {"size", layout_.size}};
    for (const auto& [word, column] : known) {
      const auto named = [word = word](const Field& field) { return field.is(word); };
      if (column == absent || named(fields[column]) || std::none_of(fields.begin(), fields.end(), named))
        continue;
      throw BadLine(
          fmt::format("the header has '{}' elsewhere than the {} format ({}); give this file's order "
                      "in trace.columns",
                      word, name_, columns_));
    }
  }

  std::optional<std::size_t> time_column() const override {
    if (layout_.time == absent || layout_.elapsed != absent) return std::nullopt;
    return layout_.time;
  }

 private:
  /// Versions of Windows differ in the columns of an event, and each file's header lists its own.
  void follow_event_header(const Fields& fields) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].is("ByteOffset"))
        layout_.offset = i;
      else if (fields[i].is("IOSize"))
        layout_.size = i;
      else if (fields[i].is("ElapsedTime"))
        layout_.elapsed = i;
      else if (fields[i].is("DiskNum"))
        layout_.device = {i};
      else
        continue;
      layout_.count = std::max(layout_.count, i + 1);
    }
  }

  void check_count(const Fields& fields) const {
    if (layout_.allows_more && fields.size() > layout_.count) return;
    throw BadLine(fmt::format("the line has {} field{}, but the {} format has {} ({})", fields.size(),
                              fields.size() == 1 ? "" : "s", name_, layout_.count, columns_));
  }

  bool blank_op(const Field& field) const {
    if (field.text.empty() && layout_.op_may_be_blank) return false;
    throw BadLine(fmt::format("the operation {} is unknown; the {} format ({}) has {}", excerpt(field.text),
                              name_, columns_, ops_.expected()));
  }

  Stamp time_of(const Field& field) const {
    const Stamp time = field.time(units_.time, "time");
    if (!field.plain && whole_times_ && time % ns != 0) {
      throw BadLine(
          fmt::format("the time {} has a fraction, but the {} format counts whole nanoseconds; set "
                      "trace.time_unit, or use --format disksim for milliseconds",
                      excerpt(field.text), name_));
    }
    return time;
  }

  DeviceId device_of(const Fields& fields) {
    if (layout_.device.size() != 1 || !fields[layout_.device[0]].plain) return named_device(fields);
    const std::uint64_t number = fields[layout_.device[0]].digits;
    if (number >= numbered_.size()) return named_device(fields);
    if (!numbered_[number]) numbered_[number] = named_device(fields);
    return *numbered_[number];
  }

  /// Several columns give one name, such as hm_0.
  DeviceId named_device(const Fields& fields) {
    device_name_.clear();
    for (const std::size_t column : layout_.device) {
      const Field& field = fields[column];
      if (field.text.empty()) throw BadLine("the device is missing");
      if (!device_name_.empty()) device_name_ += '_';
      const std::size_t zeros =
          field.plain ? std::min(field.text.find_first_not_of('0'), field.text.size() - 1) : 0;
      for (const char c : field.text.substr(zeros)) device_name_ += absl::ascii_tolower(c);
    }
    return devices_.id(layout_.device.empty() ? std::string_view("0") : device_name_);
  }

  std::string columns_;
  std::string_view name_;
  Layout layout_;
  OpReader ops_;
  TraceUnits units_;
  bool whole_times_;  ///< A fraction of a nanosecond betrays a file in another unit.
  Devices& devices_;
  std::array<std::optional<DeviceId>, 1024> numbered_;
  std::string device_name_;
};

}  // namespace

std::unique_ptr<Parser> make_column_parser(const ParserSetup& setup) {
  return std::make_unique<ColumnParser>(setup);
}

}  // namespace nandscope::tb
