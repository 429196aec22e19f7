// The three forms in which fio's jobs are written down. All errors are InputErrors.
#pragma once

#include <string>
#include <vector>

#include "tb/stimulus/job/job_list.h"

namespace nandscope::tb {

struct JobText {
  /// Adds the file to those of the list.
  static JobText of_file(const std::string& path, JobList& list);
  static JobText of_argument(const std::string& text);

  /// `name:line`
  std::string place(std::size_t index) const { return name + ':' + std::to_string(index + 1); }

  std::string name;
  std::vector<std::string> lines;
};

/// Whether the first thing in the text is a [section].
bool starts_with_section(const JobText& text);

void read_job_file(const JobText& text, JobList& list);

/// Reads the fio commands in a shell's text. Returns false if there is none.
bool read_fio_commands(const JobText& text, JobList& list);

/// Reads the output of --output-format=json.
void read_fio_result(const JobText& text, JobList& list);

}  // namespace nandscope::tb
