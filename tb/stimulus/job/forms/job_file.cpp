// The syntax of fio's job files.
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "hw/base/error.h"
#include "tb/io/words.h"
#include "tb/stimulus/job/forms/forms.h"

namespace nandscope::tb {
namespace {

std::string without_remark(const std::string& line) {
  return stripped(line.substr(0, line.find_first_of(";#")));
}

/// A variable that is not set stays as it is: it is an error only in an option that matters.
std::string with_environment(std::string_view rest) {
  std::string text;
  for (std::size_t open = 0; (open = rest.find("${")) != rest.npos;) {
    const std::size_t close = rest.find('}', open);
    if (close == rest.npos) break;
    const char* const value = std::getenv(std::string(rest.substr(open + 2, close - open - 2)).c_str());
    text.append(rest.substr(0, value ? open : close + 1)).append(value ? value : "");
    rest.remove_prefix(close + 1);
  }
  return text.append(rest);
}

class JobFileReader {
 public:
  explicit JobFileReader(JobList& list) : list_(list) {}

  void read(const JobText& file) {
    for (std::size_t index = 0; index < file.lines.size(); ++index) {
      place_ = file.place(index);
      if (++lines_read_ > most_lines) fail(fmt::format("a job file's limit is {} lines", most_lines));
      const std::string text = stripped(with_environment(without_remark(file.lines[index])));
      if (text.empty()) continue;
      if (text[0] == '[') {
        if (text.back() != ']') fail("a section's name ends in ]");
        list_.open_section(stripped(text.substr(1, text.size() - 2)), place_);
      } else if (!list_.in_section()) {
        fail(fmt::format(
            "{} is outside any section; a job file starts with [global] or [NAME], and a command with fio",
            excerpt(text)));
      } else if (absl::StartsWithIgnoreCase(text, "include ")) {
        include(stripped(text.substr(text.find(' '))), file.name);
      } else {
        const std::size_t equals = text.find('=');
        list_.set({absl::AsciiStrToLower(stripped(text.substr(0, equals))),
                   equals == text.npos ? "" : stripped(text.substr(equals + 1)), place_});
      }
    }
  }

 private:
  static constexpr std::size_t most_lines = 10000, deepest_include = 8;

  /// As fio does, it looks in the current folder, and then beside the file.
  void include(const std::filesystem::path& path, const std::filesystem::path& from) {
    if (++depth_ > deepest_include) fail("include: the files include each other");
    for (const auto& candidate : {path, from.parent_path() / path}) {
      if (std::error_code ignored; !std::filesystem::is_regular_file(candidate, ignored)) continue;
      read(JobText::of_file(candidate, list_));
      --depth_;
      return;
    }
    fail(fmt::format("include: there is no file {}", excerpt(path.native())));
  }

  [[noreturn]] void fail(const std::string& problem) const { throw InputError(place_ + ": " + problem); }

  JobList& list_;
  std::string place_;
  std::size_t lines_read_ = 0, depth_ = 0;
};

}  // namespace

bool starts_with_section(const JobText& text) {
  for (const std::string& line : text.lines) {
    const std::string first = without_remark(line);
    // A script may start with a test, as in [ -b "$1" ].
    if (!first.empty()) return first[0] == '[' && first.back() == ']' && !absl::StrContains(first, " -");
  }
  return false;
}

void read_job_file(const JobText& text, JobList& list) { JobFileReader(list).read(text); }

}  // namespace nandscope::tb
