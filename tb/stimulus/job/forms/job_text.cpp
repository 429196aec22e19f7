#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "tb/io/line_reader.h"
#include "tb/stimulus/job/forms/forms.h"

namespace nandscope::tb {

JobText JobText::of_file(const std::string& path, JobList& list) {
  constexpr std::size_t most_bytes = 32 * MiB, most_lines = 1'000'000;  // A result is long, or one long line.
  list.files.push_back(path);
  LineReader lines(path, 4 * MiB);
  JobText text{lines.name(), {}};
  std::size_t bytes = 0;
  for (std::string_view line; lines.next(line);) {
    lines.refuse_lone_cr(line, lines.number());
    bytes += text.lines.emplace_back(line).size();
    if (bytes > most_bytes || lines.number() > most_lines)
      lines.fail("the limit for a job or its result is 32 MiB and a million lines");
  }
  return text;
}

JobText JobText::of_argument(const std::string& text) {
  return {"--job", absl::StrSplit(absl::StrReplaceAll(text, {{"\r", ""}}), '\n')};
}

}  // namespace nandscope::tb
