// fio's JSON result, which holds each job's options beside its figures.
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "hw/base/error.h"
#include "tb/io/words.h"
#include "tb/stimulus/job/forms/forms.h"
#include "tb/stimulus/job/values.h"

namespace nandscope::tb {
namespace {

using Document = nlohmann::ordered_json;

/// fio's warnings may come before the document, and its other reports after. Under --status-interval there
/// are several documents, and the last is the whole run's.
Document last_document(const JobText& text) {
  const auto opens = [](const std::string& line) { return absl::StartsWith(line, "{"); };
  const auto version = std::find_if(text.lines.rbegin(), text.lines.rend(),
                                    [](auto& line) { return absl::StrContains(line, "\"fio version\""); });
  const auto opening = std::find_if(version, text.lines.rend(), opens);
  const auto first = opening == text.lines.rend() ? text.lines.begin() : opening.base() - 1;
  const auto closing = std::find(text.lines.rbegin(), text.lines.rend(), "}").base();

  // A job with several filename options has as many members of that name.
  std::string key, filenames;
  const auto join_filenames = [&](int depth, Document::parse_event_t event, Document& parsed) {
    if (depth > 20) throw InputError(text.name + " is nested more deeply than a result of fio");
    if (event == Document::parse_event_t::object_start) filenames.clear();
    if (event == Document::parse_event_t::key) key = parsed.get<std::string>();
    if (event == Document::parse_event_t::value && key == "filename" && filenames.size() < MiB / 8)
      parsed = filenames += (filenames.empty() ? "" : ":") + parsed.get<std::string>();
    return true;
  };
  const std::string lines_before(first - text.lines.begin(), '\n');  // For the line numbers of errors.
  return Document::parse(
      lines_before + absl::StrJoin(first, closing > first ? closing : text.lines.end(), "\n"),
      join_filenames);
}

/// Of one direction. fio 2 has times in microseconds, and later versions in nanoseconds.
FioFigures figures_of(const Document& way) {
  if (way.value("iops", 0.0) == 0) return {};
  FioFigures figures{{"iops", way.at("iops")},
                     {"mb_per_s", way.value("bw_bytes", 1024 * way.value("bw", 0.0)) / 1e6}};
  const bool in_ns = way.contains("lat_ns");
  const double per_us = in_ns ? 1000 : 1;
  for (const char* kind :
       {in_ns ? "clat_ns" : "clat", in_ns ? "lat_ns" : "lat"}) {  // The whole latency wins.
    const Document latency = way.value(kind, Document::object());
    const Document percentiles = latency.value("percentile", Document::object());
    for (const auto& [name, value] : FioFigures{{"mean_us", latency.value("mean", 0.0)},
                                                {"p50_us", percentiles.value("50.000000", 0.0)},
                                                {"p99_us", percentiles.value("99.000000", 0.0)},
                                                {"p99_9_us", percentiles.value("99.900000", 0.0)},
                                                {"p99_99_us", percentiles.value("99.990000", 0.0)}}) {
      if (value > 0) figures[name] = value / per_us;
    }
  }
  return figures;
}

/// Rates add up and means are weighted. The percentiles of several copies cannot be joined.
void add_copy(FioFigures& sum, FioFigures copy) {
  if (copy.empty()) return;
  const double iops = sum["iops"] + copy["iops"];
  const double mean = (sum["iops"] * sum["mean_us"] + copy["iops"] * copy["mean_us"]) / iops;
  sum = {{"iops", iops}, {"mb_per_s", sum["mb_per_s"] + copy["mb_per_s"]}};
  if (mean > 0) sum["mean_us"] = mean;
}

void set_options(const Document& owner, const char* member, const std::string& place, JobList& list) {
  const Document options = owner.value(member, Document::object());
  for (const auto& option : options.items()) list.set({option.key(), option.value(), place});
}

double runtime_ms(const Document& entry) {
  double longest = 0;
  for (const char* way : {"read", "write", "trim"})
    longest = std::max(longest, entry.value(way, Document::object()).value("runtime", 0.0));
  return longest;
}

/// Under group_reporting, an entry has the figures of a whole group but the options of its first job alone.
void refuse_hidden_jobs(const Document& entry, const FioJob& job) {
  const double ran = runtime_ms(entry);
  const auto copies = static_cast<double>(JobValue(job, "numjobs").number(1));
  const std::string rw = JobValue(job, "rw").text();
  const bool writes = absl::StrContains(rw, "write") || absl::StrContains(rw, "rw");
  if ((ran >= 100 && entry.value("job_runtime", 0.0) / ran > copies * 1.02 + 0.2) ||
      (!writes && !job.measured[1].empty())) {
    throw InputError(
        fmt::format("{}: its figures are those of several jobs, whose options the result lacks; give the job "
                    "file, or run "
                    "fio without group_reporting",
                    job.place));
  }
}

void read_entries(const Document& result, const std::string& name, JobList& list) {
  list.open_section("global", name);
  set_options(result, "global options", name + ", global options", list);
  const Document* previous = nullptr;
  std::uint64_t copies_due = 0;
  for (const Document& entry : result.at("jobs")) {
    if (entry.contains("mixed") && !entry.contains("read"))
      throw InputError(name + " does not part reads from writes: run fio without unified_rw_reporting");
    const std::array<FioFigures, 2> measured{figures_of(entry.at("read")), figures_of(entry.at("write"))};
    const bool new_group = previous && previous->at("groupid") != entry.at("groupid");
    if (copies_due > 0 && !new_group && previous->at("jobname") == entry.at("jobname")) {
      for (const std::size_t way : {0, 1}) add_copy(list.jobs.back().measured[way], measured[way]);
      --copies_due;
      continue;
    }
    previous = &entry;
    const std::string job_name = entry.at("jobname"),
                      place = fmt::format("{}, job {}", name, excerpt(job_name));
    if (!entry.contains("job options") && !result.contains("global options"))
      throw InputError(place + ": the result has no options, as from an old fio; give the job file");
    list.open_section(absl::StartsWithIgnoreCase(job_name, "global") ? "job" : job_name, place);
    set_options(entry, "job options", place, list);
    FioJob& job = list.jobs.back();
    job.measured = measured;
    copies_due = JobValue(job, "numjobs").number(1, 1) - 1;
    refuse_hidden_jobs(entry, job);

    // Some versions of fio leave out the options that were written without a value.
    if (new_group && !job.find("new_group")) list.set({"stonewall", "", place});
    const double limit_ms = in_us(JobValue(job, "runtime").time(50 * day)) / 1000;
    if (limit_ms > 0 && runtime_ms(entry) >= 0.98 * limit_ms) list.set({"time_based", "", place});
  }
}

}  // namespace

void read_fio_result(const JobText& text, JobList& list) try {
  read_entries(last_document(text), text.name, list);
} catch (const Document::exception& error) {
  throw InputError(
      fmt::format("{} is not a whole JSON result of fio on one machine: {}", text.name, error.what()));
}

}  // namespace nandscope::tb
