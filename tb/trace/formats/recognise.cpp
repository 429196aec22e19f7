#include "tb/trace/formats/recognise.h"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/error.h"

namespace nandscope::tb {
namespace {

constexpr std::size_t lines_tried = 50;

/// The indices of the first lines that should be requests.
std::vector<std::size_t> data_lines(const Sample& sample) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < sample.lines.size() && indices.size() < lines_tried; ++i) {
    if (looks_like_data(sample.lines[i])) indices.push_back(i);
  }
  return indices;
}

const Format* announced_format(const Sample& sample) {
  Fields fields(sample.separator);
  for (std::size_t i = 0; i < std::min(sample.lines.size(), lines_tried); ++i) {
    fields.split(sample.lines[i]);
    for (const Format& format : formats()) {
      if (!fields.empty() && format.evidence.line && format.evidence.line(fields)) return &format;
    }
  }
  return nullptr;
}

/// How many of the lines are requests of this format. A few bad lines must not hide the format, as only the
/// right parser can say what is wrong with them.
std::size_t matches(const Format& format, const TraceOptions& options, const Sample& sample,
                    const std::vector<std::size_t>& indices) {
  Devices devices;
  const auto parser = format.make_parser({format, options, format.units, sample, devices});
  Fields fields(sample.separator);
  return std::count_if(indices.begin(), indices.end(), [&](std::size_t index) {
    fields.split(sample.lines[index]);
    try {
      Record record;
      return parser->parse(fields, record) &&
             (!format.evidence.request || format.evidence.request(fields, record));
    } catch (const BadLine&) {
      return false;
    }
  });
}

[[noreturn]] void refuse_five_columns(const LineReader& lines, bool or_tencent) {
  throw InputError(fmt::format(
      "{}: a trace of five columns (time, device, offset, size, 1 for a read) does not state its units; "
      "choose\n"
      "  --format mqsim      times in nanoseconds, offsets and sizes in 512-byte sectors (also named "
      "ssdsim)\n"
      "  --format disksim    times in milliseconds, offsets and sizes in 512-byte sectors\n"
      "{}and for other units add, for example, --set trace.time_unit=us or --set trace.address_unit=1B. "
      "If the columns are other ones, describe them with trace.columns",
      lines.name(),
      or_tencent
          ? "  --format tencent    other columns: seconds, offset and size in sectors, 0 for a read, volume\n"
          : ""));
}

[[noreturn]] void refuse_unknown(const Sample& sample, std::size_t index, const LineReader& lines) {
  Fields fields(sample.separator);
  fields.split(sample.lines[index]);
  try {
    for (const Field& field : fields) field.refuse_if_rounded();
  } catch (const BadLine& bad) {
    lines.fail(index + 1, bad.what());
  }
  lines.fail(index + 1,
             fmt::format("{} does not settle the trace's format; name it with --format (see `nandscope "
                         "list formats`), or describe the columns with trace.columns",
                         excerpt(sample.lines[index])));
}

}  // namespace

Sample sample_of(LineReader& lines) {
  Sample sample{lines.peek()};
  for (std::size_t i = 0; i < sample.lines.size(); ++i) {
    const std::string_view line = sample.lines[i];
    if (line.find('\r') != line.npos)
      lines.fail(i + 1, "lines end in CR alone; save the file with LF or CRLF");
    if (line.find_first_not_of(" \t") != line.npos) sample.separator = separator_of(line);
    if (looks_like_data(line)) break;
  }
  return sample;
}

const Format& recognise(const Sample& sample, const LineReader& lines) {
  if (const Format* format = announced_format(sample)) return *format;
  const std::vector<std::size_t> indices = data_lines(sample);
  if (indices.empty()) {
    if (sample.lines.empty()) throw InputError(fmt::format("{}: the file is empty", lines.name()));
    lines.fail(1, "no line at the start of the file looks like a request; see `nandscope list formats`");
  }

  const Format* best = nullptr;
  std::size_t most = 0;
  for (const Format& format : formats()) {
    const std::size_t count = format.evidence.request ? matches(format, {}, sample, indices) : 0;
    if (count > most && 2 * count >= indices.size()) std::tie(best, most) = std::pair(&format, count);
  }

  // DiskSim's flags take in any number, so its looser form counts only where nothing else fits.
  TraceOptions any_unit;
  any_unit.time_unit = ns;
  const std::size_t of_five_columns =
      matches(format_named(best ? "mqsim" : "disksim"), any_unit, sample, indices);
  if (of_five_columns > 0 && of_five_columns >= most) refuse_five_columns(lines, best != nullptr);
  if (!best) refuse_unknown(sample, indices.front(), lines);
  return *best;
}

}  // namespace nandscope::tb
