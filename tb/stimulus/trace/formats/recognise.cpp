#include "tb/stimulus/trace/formats/recognise.h"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/error.h"
#include "tb/io/words.h"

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

/// The separators that a file of this style may have, the likeliest first.
std::vector<Separator> separators(Style style, const Sample& sample) {
  if (style != Style::table) return {Separator::words};
  std::vector<Separator> all{Separator::blanks, Separator::comma, Separator::semicolon};
  std::swap(all[0], *std::find(all.begin(), all.end(), sample.separator));
  return all;
}

/// The separator under which a line settles the format, if there is one.
std::optional<Separator> announced(const Format& format, std::string_view line, const Sample& sample) {
  if (!format.evidence.line) return std::nullopt;
  for (const Separator separator : separators(format.style, sample)) {
    Fields fields(separator);
    fields.split(line);
    if (!fields.empty() && format.evidence.line(fields)) return separator;
  }
  return std::nullopt;
}

/// Remarks and other events may come first, so `lines` may be many. A capture may have the events of two
/// formats, and then the first in the table wins.
const Format* announced_format(const Sample& sample, std::size_t lines) {
  for (const Format& format : formats()) {
    for (std::size_t i = 0; i < lines; ++i) {
      if (announced(format, sample.lines[i], sample)) return &format;
    }
  }
  // The scheduler's events may fill the whole sample.
  for (std::size_t i = 0; i < lines; ++i) {
    if (sample.lines[i].rfind("# tracer: ", 0) == 0) return &format_named("ftrace");
  }
  return nullptr;
}

const Format* format_of_most_lines(const Sample& sample, const std::vector<std::size_t>& indices) {
  Fields fields(sample.separator);
  for (const Format& format : formats()) {
    const auto fits = [&](std::size_t index) {
      fields.split(sample.lines[index]);
      return format.evidence.most_lines(fields);
    };
    if (!format.evidence.most_lines) continue;
    if (2 * static_cast<std::size_t>(std::count_if(indices.begin(), indices.end(), fits)) > indices.size())
      return &format;
  }
  return nullptr;
}

/// How many of the lines are requests of this format. A few bad lines must not hide the format, as only the
/// right parser can say what is wrong with them.
std::size_t matches(const Format& format, const TraceOptions& options, const Sample& sample,
                    Separator separator, const std::vector<std::size_t>& indices) {
  Devices devices;
  const auto parser = format.make_parser({format, options, units_of(format, options), sample, devices});
  Fields fields(separator);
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
    lines.refuse_lone_cr(line, i + 1);
    if (line.find_first_not_of(" \t") != line.npos) sample.separator = separator_of(line);
    if (looks_like_data(line)) break;
  }
  return sample;
}

const Format& recognise(const Sample& sample, const LineReader& lines) {
  const std::vector<std::size_t> indices = data_lines(sample);
  const std::size_t opening = indices.size() < lines_tried ? sample.lines.size() : indices.back();
  if (const Format* format = announced_format(sample, opening)) return *format;
  if (indices.empty()) {
    if (sample.lines.empty()) throw InputError(fmt::format("{}: the file is empty", lines.name()));
    lines.fail(1, "no line at the start of the file looks like a request; see `nandscope list formats`");
  }

  const Format* best = nullptr;
  std::size_t most = 0;
  for (const Format& format : formats()) {
    const std::size_t count =
        format.evidence.request ? matches(format, {}, sample, sample.separator, indices) : 0;
    if (count > most && 2 * count >= indices.size()) std::tie(best, most) = std::pair(&format, count);
  }

  if (const Format* format = best ? nullptr : format_of_most_lines(sample, indices)) return *format;

  // DiskSim's flags take in any number, so its looser form counts only where nothing else fits.
  TraceOptions any_unit;
  any_unit.time_unit = ns;
  const std::size_t of_five_columns =
      matches(format_named(best ? "mqsim" : "disksim"), any_unit, sample, sample.separator, indices);
  if (of_five_columns > 0 && of_five_columns >= most) refuse_five_columns(lines, best != nullptr);
  if (!best) refuse_unknown(sample, indices.front(), lines);
  return *best;
}

Separator separator_for(const Format& format, const TraceOptions& options, const Sample& sample) {
  const std::vector<Separator> candidates = separators(format.style, sample);
  if (format.make_parser != make_column_parser) {
    for (std::size_t i = 0; i < sample.lines.size() && candidates.size() > 1; ++i) {
      if (const auto separator = announced(format, sample.lines[i], sample)) return *separator;
    }
    return candidates[0];
  }
  const std::vector<std::size_t> indices = data_lines(sample);
  return *std::max_element(candidates.begin(), candidates.end(), [&](Separator a, Separator b) {
    return matches(format, options, sample, a, indices) < matches(format, options, sample, b, indices);
  });
}

}  // namespace nandscope::tb
