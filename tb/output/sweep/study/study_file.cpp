#include "tb/output/sweep/study/study_file.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "hw/base/error.h"
#include "tb/config/toml_file.h"
#include "tb/io/names.h"
#include "tb/io/quantity.h"
#include "tb/output/sweep/execution/folder.h"
#include "tb/output/sweep/study/metric.h"
#include "tb/output/sweep/study/toml_fields.h"
#include "tb/stimulus/trace/trace.h"

namespace nandscope::tb {
namespace {

namespace fs = std::filesystem;

std::string read_metric(TomlFields& fields) {
  std::string name = fields.text("metric");
  if (!name.empty()) fields.checked([&] { metric_called(name); });
  return name;
}

AxisValue read_workload(TomlFields& fields, const std::string& name, const std::string& trace,
                        std::string format) {
  AxisValue value{name, {}, fields.text("group"), read_metric(fields), fields.text("about")};
  format = fields.text("format", format);
  value.apply = [trace, format, keys = fields.keys()](Config& config) {
    if (!trace.empty()) config.workload.trace = trace;
    if (!format.empty()) config.workload.format = format;
    keys(config);
  };
  return value;
}

Axis read_axis(TomlFields& fields) {
  const std::string key = fields.text("key");
  const bool condition = fields.flag("condition", false);
  Axis axis;
  if (key.empty()) {
    if (!fields.texts("values").empty()) fields.fail("key = \"...\" is missing: values are those of one key");
    axis.name = fields.required("name");
    for (TomlFields& value : fields.tables("value")) {
      const std::string name = value.required("name");
      std::string about = value.text("about");
      if (about.empty() && !condition) about = value.settings();  // A report describes loads itself.
      axis.values.push_back({name, value.keys(), "", "", about});
    }
  } else {
    const std::vector<std::string> texts = fields.texts("values");
    std::vector<std::string> meant = texts;
    for (std::string& text : meant) text = key == Axis::presets ? fields.preset_or_file(text) : text;
    axis = Axis::of_key(key, meant);
    for (std::size_t i = 0; i < texts.size(); ++i) axis.values[i].name = texts[i];
    axis.name = fields.text("name", key);
  }
  axis.baseline = fields.text("baseline");
  axis.about = fields.text("about");
  axis.condition = condition;
  fields.expect_no_more();
  fields.checked([&] {
    axis.check();
    if (!axis.baseline.empty()) choose_name("baseline", axis.baseline, names_of(axis.values));
  });
  return axis;
}

Figure read_figure(TomlFields& fields, const Study& study) {
  Figure figure{fields.required("title"), fields.required("x"), fields.text("series"), fields.texts("metric"),
                fields.flag("relative", true)};
  figure.note = fields.text("note");
  figure.against = fields.text("against");
  figure.groups = fields.texts("group");
  const std::string style = fields.text("style", "charts");
  for (TomlFields& at : fields.tables("at")) at.pairs(figure.at);
  fields.expect_no_more();
  fields.checked([&] {
    figure.style = static_cast<Figure::Style>(choose_name("style", style, {"charts", "lines", "table"}));
    for (const std::string& metric : figure.metrics) metric_called(metric);
    if (!figure.against.empty()) metric_called(figure.against);
    std::vector<std::string> groups;
    for (const AxisValue& workload : study.workloads().values) {
      if (std::count(groups.begin(), groups.end(), workload.group) == 0) groups.push_back(workload.group);
    }
    for (std::string& group : figure.groups) group = groups[choose_name("group", group, groups)];
    const std::size_t x = study.axis(figure.x);
    if (!figure.series.empty() && study.axis(figure.series) == x)
      throw InputError("x and series are one axis");
    for (const auto& [axis, value] : figure.at)
      choose_name(axis, value, names_of(study.axes[study.axis(axis)].values));
  });
  return figure;
}

std::set<std::string> keys_set_by(const Study& study) {
  Config all;
  for (const Change& change : study.base) change(all);
  for (const Axis& axis : study.axes) {
    for (const AxisValue& value : axis.values) value.apply(all);
  }
  return all.given;
}

bool could_be_trace(const fs::path& file) {
  const std::string name = file.filename();
  return file.extension() != ".toml" && file.extension() != ".md" &&
         !absl::StartsWithIgnoreCase(name, "readme") && !absl::StartsWithIgnoreCase(name, "licen");
}

/// By their paths from `folder`, in order. Hidden files and the folders of sweeps are left out.
std::vector<std::string> files_under(const fs::path& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const fs::path& path = entry->path();
    if (path.filename().native()[0] == '.' || (entry->is_directory() && fs::exists(path / Folder::index))) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && could_be_trace(path)) {
      files.push_back(path.lexically_relative(folder));
    }
  }
  if (error) throw InputError(fmt::format("cannot list the folder {}: {}", folder.native(), error.message()));
  if (files.empty()) throw InputError(fmt::format("the folder {} holds no traces", folder.native()));
  std::sort(files.begin(), files.end());
  return files;
}

void add_folder(const fs::path& folder, const std::string& format, std::vector<AxisValue>& workloads) {
  const std::vector<std::string> files = files_under(folder);
  const fs::path list = folder / "traces.toml";
  TomlFields described(fs::exists(list) ? load_toml(list, {}, "list") : toml::table());
  for (const std::string& name : described.names()) {
    if (std::binary_search(files.begin(), files.end(), name)) continue;
    described.fail(
        fmt::format("there is no trace '{}'; a file's name goes in quotes, as in [\"{}\"]", name, files[0]));
  }
  std::set<std::string> of_other_cpus;  // blktrace's files are one trace, under the first one's name.
  for (const std::string& file : files) {
    std::vector<TomlFields> entries = described.tables(file.c_str());
    if (entries.empty() && of_other_cpus.count(folder / file) > 0) continue;
    for (const std::string& other : files_of_trace(folder / file)) of_other_cpus.insert(other);
    if (entries.empty()) entries.emplace_back(toml::table());
    for (TomlFields& entry : entries) {
      if (entry.flag("skip", false)) continue;
      workloads.push_back(read_workload(entry, entry.text("name", file), folder / file, format));
    }
  }
}

}  // namespace

Study load_study(const std::string& name_or_path) {
  TomlFields fields(load_toml(name_or_path, studies(), "study"));
  Study study;
  study.title = fields.text("title", fs::path(name_or_path).stem());
  study.about = fields.text("about");
  study.base.push_back(fields.presets());
  for (TomlFields& keys : fields.tables("set")) study.base.push_back(keys.keys());
  const std::string seeds = fields.text("seeds", "1");
  const std::vector<std::string> metrics = fields.texts("metrics");
  if (!metrics.empty()) study.metrics = metrics;
  fields.checked([&] {
    study.seeds = parse_count(seeds);
    for (const std::string& metric : metrics) metric_called(metric);
  });

  std::vector<AxisValue> workloads;
  for (TomlFields& entry : fields.tables("workload")) {
    const std::string file = entry.text("file");
    workloads.push_back(
        read_workload(entry, entry.required("name"), file.empty() ? "" : entry.beside(file), ""));
  }
  if (!workloads.empty()) study.axes[0].values = workloads;
  for (TomlFields& entry : fields.tables("axis")) {
    const Axis axis = read_axis(entry);
    for (const Axis& other : study.axes) {
      if (other.is_called(axis.name) || other.is_called(axis.key))
        entry.fail(other.name + " is an axis already");
    }
    study.axes.push_back(axis);
  }
  std::vector<TomlFields> figures = fields.tables("figure");
  fields.expect_no_more();
  for (TomlFields& entry : figures) study.figures.push_back(read_figure(entry, study));
  if (find_stem(studies(), name_or_path)) study.own_keys = keys_set_by(study);
  return study;
}

std::vector<AxisValue> trace_workloads(const std::vector<std::string>& files,
                                       const std::vector<std::string>& folders, const std::string& format) {
  std::map<std::string, int> namesakes;
  for (const fs::path file : files) ++namesakes[file.filename()];
  std::vector<AxisValue> workloads;
  for (const fs::path file : files) {
    TomlFields none{toml::table()};
    workloads.push_back(
        read_workload(none, namesakes[file.filename()] > 1 ? file : file.filename(), file, format));
  }
  for (const std::string& folder : folders) add_folder(folder, format, workloads);
  return workloads;
}

}  // namespace nandscope::tb
