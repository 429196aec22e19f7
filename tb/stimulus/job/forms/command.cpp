// fio's command line.
#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "hw/base/error.h"
#include "tb/io/words.h"
#include "tb/stimulus/job/forms/shell.h"
#include "tb/stimulus/job/support.h"

namespace nandscope::tb {
namespace {

using ShellWords = std::vector<ShellWord>;

/// The program's own options, as against a job's. They change no load.
constexpr const char* program_options =
    "output output-format latency-log bandwidth-log minimal append-terse terse-version readonly eta "
    "eta-interval eta-newline debug alloc-size warnings-fatal max-jobs idle-prof status-interval aux-path";

/// The options that never take the next word as their value.
constexpr const char* valueless =
    "bandwidth-log minimal append-terse readonly warnings-fatal time_based group_reporting thread "
    "norandommap "
    "stonewall wait_for_previous exitall exitall_on_error new_group refill_buffers zero_buffers bs_unaligned "
    "verify_only hipri fixedbufs registerfiles sqthread_poll userspace_reap";

/// The words after fio's name, wherever that stands, as after sudo. Empty if the command is another.
ShellWords arguments_of_fio(const ShellWords& words) {
  const auto fio = std::find_if(words.begin(), words.end(), [](const ShellWord& word) {
    const std::string name = std::filesystem::path(word.text).filename();
    return name == "fio" || name == "fio.exe";
  });
  if (fio == words.end() || is_among(words[0].text, "echo apt apt-get yum dnf which command cd rm"))
    return {};
  return {fio + 1, words.end()};
}

void keep_sections(const std::vector<JobOption>& wanted, std::size_t first, std::vector<FioJob>& jobs) {
  const auto own = [&] { return jobs.begin() + static_cast<std::ptrdiff_t>(first); };
  std::set<std::string> names;
  for (const JobOption& section : wanted) {
    if (std::none_of(own(), jobs.end(), [&](const FioJob& job) { return job.name == section.value; }))
      section.refuse("there is no such section");
    names.insert(section.value);
  }
  jobs.erase(std::remove_if(own(), jobs.end(), [&](const FioJob& job) { return names.count(job.name) == 0; }),
             jobs.end());
  jobs[first].set({"stonewall", "", jobs[first].place});
}

/// A file is looked for in the current folder, and then beside the script.
void read_named_file(const ShellWord& word, const JobText& script, JobList& list) {
  const std::filesystem::path path = word.text;
  for (const auto& candidate : {path, std::filesystem::path(script.name).parent_path() / path}) {
    if (std::error_code ignored; std::filesystem::is_regular_file(candidate, ignored))
      return read_job_file(JobText::of_file(candidate, list), list);
  }
  throw InputError(fmt::format("{}: {} is neither an option nor a job file", word.place, excerpt(word.text)));
}

void read_command(const ShellWords& words, const JobText& script, JobList& list) {
  const auto is_option = [](const ShellWord& word) { return absl::StartsWith(word.text, "-"); };
  const std::size_t first_job = list.jobs.size();
  ShellWords files;
  std::vector<JobOption> sections;
  list.open_section("global", words[0].place);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!is_option(*word)) {
      files.push_back(*word);
      continue;
    }
    const std::string text = word->text.substr(absl::StartsWith(word->text, "--") ? 2 : 1);
    const std::size_t equals = text.find('=');
    JobOption option{text.substr(0, equals), equals == text.npos ? "" : text.substr(equals + 1), word->place};
    if (!is_among(option.name, program_options)) option.name = completed_name(option.name);
    if (equals == text.npos && !is_among(option.name, valueless) && word + 1 != words.end() &&
        !is_option(word[1]))
      option.value = (++word)->text;

    if (option.name == "name") {
      list.open_section(option.value, option.place);
    } else if (option.name == "section") {
      sections.push_back(option);
    } else if (!is_among(option.name, program_options)) {
      list.set(option);
    }
  }
  for (const ShellWord& file : files) {
    read_named_file(file, script, list);
    list.start_over();
  }
  if (!sections.empty()) keep_sections(sections, first_job, list.jobs);
  list.start_over();
}

}  // namespace

bool read_fio_commands(const JobText& text, JobList& list) {
  bool found = false, in_background = false;
  for (const ShellCommand& command : shell_commands(text)) {
    const ShellWords arguments = arguments_of_fio(command.words);
    if (arguments.empty()) continue;
    if (command.nested || in_background) {
      throw InputError(fmt::format(
          "{}: the script is not run, so fio may not be in a loop, a branch or a function, or beside another "
          "fio in the background; give the command alone",
          arguments[0].place));
    }
    read_command(arguments, text, list);
    found = true;
    in_background = command.in_background;
  }
  return found;
}

}  // namespace nandscope::tb
