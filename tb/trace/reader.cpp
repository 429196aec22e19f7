#include "tb/trace/reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>

#include "hw/base/error.h"
#include "tb/trace/formats/recognise.h"

namespace nandscope::tb {
namespace {

constexpr std::size_t most_headings = 100;

/// A device's name, however its parts are joined: 8,16 is also 8:16.
std::string plain_name(const std::string& name) {
  return "_" + absl::StrReplaceAll(absl::AsciiStrToLower(name), {{",", "_"}, {":", "_"}, {"/", "_"}});
}

}  // namespace

std::string LineCounts::note() const {
  const std::pair<std::uint64_t, const char*> kinds[] = {{blank, "blank or comment"},
                                                         {headings, "title or header"},
                                                         {other_events, "not a request"},
                                                         {zero_length, "of length 0"},
                                                         {other_devices, "of other devices"}};
  std::vector<std::string> parts;
  for (const auto& [count, kind] : kinds) {
    if (count) parts.push_back(fmt::format("{} {}", count, kind));
  }
  if (parts.empty()) return {};
  return fmt::format("Skipped {} of {} lines: {}.", lines() - requests, lines(), fmt::join(parts, ", "));
}

TraceReader::TraceReader(const std::string& path, std::string_view format, const TraceOptions& options)
    : lines_(path), only_device_(options.device), limit_(options.first ? options.first : UINT64_MAX) {
  if (format.empty() && !options.columns.empty()) format = "columns";
  if (!format.empty()) format_ = &format_named(format);
  const Sample sample = sample_of(lines_);
  if (!format_) format_ = &recognise(sample, lines_);
  if (format_->make_parser != make_column_parser &&
      !(options.columns + options.read_ops + options.write_ops).empty()) {
    throw InputError(fmt::format(
        "trace.columns, trace.read_ops and trace.write_ops do not apply to the {} format", format_->name));
  }
  const TraceUnits units = units_of(*format_, options);
  time_unit_ = units.time;
  fields_ = Fields(sample.separator);
  parser_ = format_->make_parser({*format_, options, units, sample, devices_});
}

bool TraceReader::next(Record& record) {
  std::string_view line;
  while (counts_.requests != limit_ && lines_.next(line)) {
    if (parse(line, record) && admit(record)) return true;
  }
  if (counts_.requests == 0) refuse_empty();
  return false;
}

bool TraceReader::parse(std::string_view line, Record& record) {
  fields_.split(line);
  if (fields_.empty()) {
    ++counts_.blank;
    return false;
  }
  try {
    if (parser_->parse(fields_, record)) return true;
    ++counts_.other_events;
  } catch (const BadLine& problem) {
    skip_heading(line, problem);
  }
  return false;
}

/// Words may stand above the first request, and again where files were joined. Elsewhere they are an error.
void TraceReader::skip_heading(std::string_view line, const BadLine& problem) {
  if (std::find(headings_.begin(), headings_.end(), line) == headings_.end()) {
    if (!wanted_.empty() || looks_like_data(line) || headings_.size() == most_headings)
      lines_.fail(problem.what());
    try {
      parser_->read_header(fields_);
    } catch (const BadLine& mismatch) {
      lines_.fail(mismatch.what());
    }
    headings_.emplace_back(line);
  }
  ++counts_.headings;
}

bool TraceReader::admit(Record& record) {
  if (record.device >= wanted_.size()) meet_devices();
  if (!wanted_[record.device]) {
    ++counts_.other_devices;
    return false;
  }
  if (record.op == ftl::RequestOp::flush) {
    record.offset = record.bytes = 0;
  } else if (record.bytes == 0) {
    ++counts_.zero_length;
    return false;
  } else if (record.bytes > (record.op == ftl::RequestOp::trim ? largest_trim : largest_transfer)) {
    refuse_size(record);
  }
  record.line = lines_.number();
  ++counts_.requests;
  return true;
}

void TraceReader::meet_devices() {
  while (wanted_.size() < device_names().size()) {
    // The last part of a name will do: 0 for hm_0, sda for /dev/sda.
    wanted_.push_back(only_device_.empty() ||
                      absl::EndsWith(plain_name(device_names()[wanted_.size()]), plain_name(only_device_)));
    devices_wanted_ += wanted_.back();
  }
}

Stamp TraceReader::largest_step_back() {
  std::optional<Stamp> latest;
  Stamp largest = 0;
  const auto meet = [&](Stamp time) {
    latest = std::max(latest.value_or(time), time);
    largest = std::max(largest, *latest - time);
  };
  const std::optional<std::size_t> column = parser_->time_column();
  if (!column || limit_ != UINT64_MAX || !only_device_.empty()) {
    for (Record record; next(record);) meet(record.time);
    return largest;
  }
  for (std::string_view line; lines_.next(line);) {
    fields_.split(line, *column + 1);
    try {
      if (fields_.size() > *column) meet(fields_[*column].time(time_unit_, "time"));
    } catch (const BadLine&) {
      continue;  // A heading, or a line that the replay will refuse.
    }
  }
  return largest;
}

double TraceReader::progress() const {
  const double of_limit = static_cast<double>(counts_.requests) / static_cast<double>(limit_);
  return limit_ == UINT64_MAX ? lines_.progress() : std::max(lines_.progress(), of_limit);
}

void TraceReader::refuse_size(const Record& record) const {
  lines_.fail(
      fmt::format("a request of {} bytes is beyond the limit of {} GiB for a read or write and {} GiB for "
                  "a trim; if the sizes are in bytes, set trace.address_unit = \"1B\"",
                  record.bytes, largest_transfer / GiB, largest_trim / GiB));
}

void TraceReader::refuse_empty() const {
  if (devices_wanted_ == 0 && !wanted_.empty()) {
    constexpr std::size_t shown = 20;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(shown, wanted_.size()); ++i)
      names.push_back(excerpt(device_names()[i]));
    throw InputError(fmt::format("trace.device: {} has no device {}; it has {}{}", lines_.name(),
                                 excerpt(only_device_), fmt::join(names, ", "),
                                 wanted_.size() > shown ? " and more" : ""));
  }
  throw InputError(fmt::format("{}:{}: the file ends without a request in the {} format ({}). {}",
                               lines_.name(), std::max<std::uint64_t>(lines_.number(), 1), format_->name,
                               format_->summary, counts_.lines() ? counts_.note() : "It is empty."));
}

}  // namespace nandscope::tb
