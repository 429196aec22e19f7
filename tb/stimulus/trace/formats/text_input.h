#pragma once

#include "tb/io/line_reader.h"
#include "tb/stimulus/trace/formats/format.h"
#include "tb/stimulus/trace/formats/losses.h"
#include "tb/stimulus/trace/input.h"

namespace nandscope::tb {

/// A text file, read line by line with its format's parser.
class TextInput final : public Input {
 public:
  /// A null `format` is recognised from the content.
  TextInput(LineReader lines, const Format* format, const TraceOptions& options, Tally& tally);

  const Format& format() const { return *format_; }

  bool next(Record& record) override;
  double progress() const override { return lines_.progress(); }
  Time tick() const override { return parser_->tick(); }
  std::optional<Stamp> skim_step_back() override;
  std::vector<std::string> notes() const override;

 private:
  bool parse(std::string_view line, Record& record);
  void skip_heading(std::string_view line, const BadLine& problem);

  LineReader lines_;
  const Format* format_;
  LineCounts& counts_;
  Time time_unit_ = 0;
  Fields fields_{Separator::blanks};
  std::unique_ptr<Parser> parser_;
  Losses losses_;
  std::vector<std::string> headings_;
  bool started_ = false;  // Some line has given a record.
};

}  // namespace nandscope::tb
