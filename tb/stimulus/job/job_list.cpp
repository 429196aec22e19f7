#include "tb/stimulus/job/job_list.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "hw/base/error.h"
#include "tb/io/words.h"
#include "tb/stimulus/job/forms/forms.h"
#include "tb/stimulus/job/support.h"

namespace nandscope::tb {
namespace {

void read_any_form(const JobText& text, JobList& list) {
  const auto any_line = [&text](auto holds) {
    return std::any_of(text.lines.begin(), text.lines.end(), holds);
  };
  if (any_line([](auto& line) { return absl::StrContains(line, "\"fio version\""); }))
    return read_fio_result(text, list);
  if (any_line([](auto& line) { return absl::StartsWith(line, "Run status group"); })) {
    throw InputError(
        fmt::format("{} is fio's report, which lacks the job's options: give the job, or a result of "
                    "--output-format=json",
                    text.name));
  }
  if (!starts_with_section(text) && read_fio_commands(text, list)) return;
  read_job_file(text, list);
}

}  // namespace

void JobOption::refuse(const std::string& problem) const {
  throw InputError(
      fmt::format("{}: {}: {}", place, excerpt(value.empty() ? name : name + '=' + value), problem));
}

const JobOption* FioJob::find(const std::string& option) const {
  const auto found = options.find(option);
  return found == options.end() ? nullptr : &found->second;
}

void FioJob::set(JobOption option) {
  constexpr std::size_t longest_list = 1 << 16;
  JobOption& kept = options[main_name(option.name)];
  if (kept.name == "filename") option.value = kept.value + ':' + option.value;
  if (option.value.size() > longest_list) option.refuse("a value's limit is 64 KiB");
  kept = std::move(option);
}

void JobList::open_section(const std::string& name, const std::string& place) {
  constexpr std::size_t most_jobs = 256;
  if (absl::StartsWithIgnoreCase(name, "global")) {
    section_ = &global_;
    return;
  }
  if (jobs.size() == most_jobs)
    throw InputError(fmt::format("{}: the limit is {} jobs; numjobs makes copies of one", place, most_jobs));
  section_ = &jobs.emplace_back(FioJob{name, place, global_.options});
  if (std::exchange(waits_, false)) set({"stonewall", "", place});
}

void JobList::start_over() {
  global_ = {};
  section_ = nullptr;
  waits_ = true;
}

bool is_fio_command(const std::string& source) {
  std::error_code ignored;
  return absl::StrContains(source, "fio ") && !std::filesystem::exists(source, ignored);
}

JobList read_jobs(const std::string& source) {
  JobList list;
  const JobText text = is_fio_command(source) ? JobText::of_argument(source) : JobText::of_file(source, list);
  read_any_form(text, list);
  if (list.jobs.empty()) {
    throw InputError(fmt::format(
        "{} has no job: add a section other than [global], such as [job], or to a command --name=job",
        text.name));
  }
  return list;
}

}  // namespace nandscope::tb
