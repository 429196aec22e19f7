// biosnoop of BCC and of libbpf-tools, a line for each completion:
//   time process pid disk RWBS sector bytes [pattern] [queued] latency
#include <absl/strings/ascii.h>

#include <algorithm>

#include "tb/stimulus/trace/formats/block_layer.h"

namespace nandscope::tb {
namespace {

constexpr std::string_view pattern_letters = "SR?sr";

bool has_digits(const Field& field) { return absl::ascii_isdigit(field.text.back()); }
bool has_point(const Field& field) { return has_digits(field) && field.text.find('.') != field.text.npos; }

/// The pattern's letter touches a size of seven digits.
Field without_pattern(const Field& size) {
  return {size.text.substr(0, size.text.find_first_of(pattern_letters)), size.digits, size.plain};
}

/// The first of the times after the size, or the end.
const Field* find_latency(const Field* size, const Fields& fields) {
  const Field* next = size + 1;
  next += next->text.size() == 1 && pattern_letters.find(next->text[0]) != pattern_letters.npos;
  return next != fields.end() && has_point(*next) ? next : fields.end();
}

/// A process's name may hold blanks or be missing, and so may the disk's. Null if the line is no request.
const Field* find_rwbs(const Fields& fields) {
  for (std::size_t i = 2; i + 3 < fields.size(); ++i) {
    const std::string_view text = fields[i].text, size = without_pattern(fields[i + 2]).text;
    if (std::all_of(text.begin(), text.end(), absl::ascii_isalpha) && has_digits(fields[i + 1]) &&
        !size.empty() && std::all_of(size.begin(), size.end(), absl::ascii_isdigit) &&
        find_latency(&fields[i + 2], fields) != fields.end()) {
      return &fields[i];
    }
  }
  return nullptr;
}

class BiosnoopParser final : public Parser {
 public:
  explicit BiosnoopParser(const ParserSetup& setup) : units_(setup.units), devices_(setup.devices) {}

  bool parse(const Fields& fields, Record& record) override {
    // The header, "Possibly lost 12 samples" and "lost 12 events".
    if (!has_digits(fields[0]) && fields.size() > 1 &&
        (fields[1].is("COMM") || fields[1].is("lost") || fields[0].is("lost")))
      return false;
    const Field* const rwbs = find_rwbs(fields);
    if (!rwbs) throw BadLine("a line of biosnoop is: seconds process pid disk R|W sector bytes latency");
    const Field size = without_pattern(rwbs[2]);
    // A driver's own command, such as a poll for a disc.
    const std::uint64_t bytes = size.count("size");
    if (bytes % sector_bytes != 0 || (bytes != 0 && !rwbs[1].plain)) return false;
    if (!read_rwbs(rwbs[0], rwbs[1], size, units_, record)) return false;
    const Field* latency = find_latency(rwbs + 2, fields);
    latency += latency + 1 != fields.end() && has_point(latency[1]);  // The first was the time in the queue.
    record.time = time_of(fields[0]) - latency->time(ms, "latency");
    record.device = devices_.id(rwbs[-1].plain ? "?" : rwbs[-1].text);
    return true;
  }

  bool is_cut(const Fields& fields) const override { return has_digits(fields[0]) && !find_rwbs(fields); }

 private:
  /// Seconds or, under -t, the time of day.
  Stamp time_of(const Field& field) {
    const std::string_view text = field.text;
    if (text.size() < 8 || text[2] != ':' || text[5] != ':') return field.time(units_.time, "time");
    if (!has_point(field)) throw BadLine("times of day in whole seconds are too coarse; capture without -t");
    const Stamp time = Field{text.substr(0, 2)}.time(3600 * second, "hour") +
                       Field{text.substr(3, 2)}.time(60 * second, "minute") +
                       Field{text.substr(6)}.time(second, "second");
    if (time + day / 2 < time_of_day_) midnight_ += day;
    time_of_day_ = time;
    return midnight_ + time;
  }

  TraceUnits units_;
  Devices& devices_;
  Stamp midnight_ = 0, time_of_day_ = 0;
};

}  // namespace

bool is_biosnoop_line(const Fields& fields) {
  const auto is_sector = [](const Field& field) { return field.is("SECTOR"); };
  if (fields.size() < 7) return false;
  if (fields[1].is("COMM")) return std::any_of(fields.begin(), fields.end(), is_sector);
  const Field* const rwbs = has_point(fields[0]) ? find_rwbs(fields) : nullptr;
  return rwbs && rwbs - fields.begin() >= 4 && rwbs[-2].plain && !rwbs[-1].plain;
}

std::unique_ptr<Parser> make_biosnoop_parser(const ParserSetup& setup) {
  return std::make_unique<BiosnoopParser>(setup);
}

}  // namespace nandscope::tb
