#include "tb/stimulus/trace/formats/text_input.h"

#include <algorithm>

#include "tb/stimulus/trace/formats/recognise.h"

namespace nandscope::tb {

TextInput::TextInput(LineReader lines, const Format* format, const TraceOptions& options, Tally& tally)
    : lines_(std::move(lines)), format_(format), counts_(tally.counts) {
  Sample sample = sample_of(lines_);
  if (!format_) format_ = &recognise(sample, lines_);
  const TraceUnits units = units_of(*format_, options);
  time_unit_ = units.time;
  sample.separator = separator_for(*format_, options, sample);
  fields_ = Fields(sample.separator);
  try {
    parser_ = format_->make_parser({*format_, options, units, sample, tally.devices});
  } catch (const BadLine& problem) {
    lines_.fail(1, problem.what());
  }
}

bool TextInput::next(Record& record) {
  for (std::string_view line; lines_.next(line);) {
    if (!parse(line, record)) {
      if (format_->style != Style::table) losses_.read(line);
      continue;
    }
    record.line = lines_.number();
    return started_ = true;
  }
  return false;
}

bool TextInput::parse(std::string_view line, Record& record) {
  fields_.split(line);
  if (fields_.empty()) {
    ++counts_.blank;
    return false;
  }
  // A capture that was stopped, or a file cut to a size, ends in the middle of a line.
  if (lines_.lacks_line_end() && started_ && parser_->is_cut(fields_)) {
    ++counts_.cut_off;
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
void TextInput::skip_heading(std::string_view line, const BadLine& problem) {
  constexpr std::size_t most_headings = 100;
  if (std::find(headings_.begin(), headings_.end(), line) == headings_.end()) {
    const bool event = format_->evidence.line && format_->evidence.line(fields_);
    if (started_ || event || looks_like_data(line) || headings_.size() == most_headings)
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

std::vector<std::string> TextInput::notes() const {
  std::vector<std::string> notes = parser_->notes();
  if (std::string lost = losses_.note(); !lost.empty()) notes.push_back(std::move(lost));
  return notes;
}

std::optional<Stamp> TextInput::skim_step_back() {
  const std::optional<std::size_t> column = parser_->time_column();
  if (!column) return std::nullopt;
  StepBack step;
  for (std::string_view line; lines_.next(line);) {
    const Field time = fields_.only(*column, line);
    try {
      if (!time.text.empty()) step.add(time.time(time_unit_, "time"));
    } catch (const BadLine&) {
      continue;  // A heading, or a line that the replay will refuse.
    }
  }
  return step.largest;
}

}  // namespace nandscope::tb
