#include "tb/sweep/study/study_file.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "hw/base/error.h"
#include "tb/config/toml_file.h"
#include "tb/io/located.h"
#include "tb/io/names.h"
#include "tb/io/quantity.h"
#include "tb/sweep/analysis/metric.h"
#include "tb/sweep/execution/folder.h"

namespace nandscope::tb {
namespace {

namespace fs = std::filesystem;

/// A TOML table from which fields are taken one by one. What is left is keys to set, or a mistake.
class Fields {
 public:
  explicit Fields(toml::table table) : place_(place_of(table.source())), table_(std::move(table)) {
    if (table_.source().path) folder_ = fs::path(*table_.source().path).parent_path();
  }

  [[noreturn]] void fail(const std::string& problem) const { throw InputError(place_ + ": " + problem); }

  /// Runs `action`, and adds this table's place to its error.
  void checked(const std::function<void()>& action) const { located(place_, action); }

  /// A list, or one item.
  std::vector<std::string> texts(const char* name) {
    std::vector<std::string> items;
    for_each(name, [&](toml::node& item) {
      if (item.is_table()) fail(fmt::format("{} must be text or a number", name));
      checked([&] { items.push_back(text_of(item)); });
    });
    return items;
  }

  std::string text(const char* name, const std::string& otherwise = "") {
    const std::vector<std::string> items = texts(name);
    if (items.size() > 1) fail(fmt::format("{} takes one value, not a list", name));
    return items.empty() ? otherwise : items[0];
  }

  std::string required(const char* name) {
    std::string value = text(name);
    if (value.empty()) fail(fmt::format("{} = \"...\" is missing", name));
    return value;
  }

  bool flag(const char* name, bool otherwise) {
    const std::string value = text(name, fmt::to_string(otherwise));
    checked([&] { otherwise = choose_name(name, value, {"false", "true"}) == 1; });
    return otherwise;
  }

  /// A list of tables, or one table.
  std::vector<Fields> tables(const char* name) {
    std::vector<Fields> items;
    for_each(name, [&](toml::node& item) {
      if (!item.is_table()) fail(fmt::format("{0} must be a table, as in [[{0}]]", name));
      items.emplace_back(std::move(*item.as_table()));
    });
    return items;
  }

  /// The names that are left, with dots between their levels, and their values.
  void pairs(std::vector<std::pair<std::string, std::string>>& into, const std::string& prefix = "") {
    for (const std::string& name : names()) {
      if (!table_[name].is_table()) {
        into.emplace_back(prefix + name, text(name.c_str()));
      } else {
        tables(name.c_str())[0].pairs(into, prefix + name + '.');
      }
    }
  }

  std::vector<std::string> names() const {
    std::vector<std::string> left;
    for (const auto& field : table_) left.emplace_back(field.first.str());
    return left;
  }

  /// A path in a file starts from that file's folder. A preset's name has no dot or slash.
  std::string beside(const std::string& path) const { return (folder_ / path).lexically_normal(); }
  std::string preset_or_file(const std::string& name) const {
    return name.find_first_of("./") == std::string::npos ? name : beside(name);
  }

  /// The presets or files of the field `config`.
  Change presets() {
    std::vector<std::string> files = texts("config");
    for (std::string& file : files) file = preset_or_file(file);
    return [files](Config& config) {
      for (const std::string& file : files) apply_file(config, file);
    };
  }

  /// Those presets, and then all that is left, as keys.
  Change keys() {
    return [first = presets(), table = std::make_shared<toml::table>(std::move(table_))](Config& config) {
      first(config);
      apply_table(config, *table);
    };
  }

  void expect_no_more() const {
    for (const std::string& name : names()) checked([&] { choose_name("field", name, asked_); });
    for (const std::string& name : names()) fail(fmt::format("write '{}' in lower case", name));
  }

 private:
  void for_each(const char* name, const std::function<void(toml::node&)>& visit) {
    asked_.emplace_back(name);
    if (toml::array* list = table_[name].as_array()) {
      for (toml::node& item : *list) visit(item);
    } else if (toml::node* item = table_.get(name)) {
      visit(*item);
    }
    table_.erase(name);
  }

  std::string place_;
  toml::table table_;
  fs::path folder_;
  std::vector<std::string> asked_;
};

std::string read_metric(Fields& fields) {
  std::string name = fields.text("metric");
  if (!name.empty()) fields.checked([&] { metric_called(name); });
  return name;
}

Value read_workload(Fields& fields, const std::string& name, const std::string& trace, std::string format) {
  Value value{name, {}, fields.text("group"), read_metric(fields)};
  format = fields.text("format", format);
  value.apply = [trace, format, keys = fields.keys()](Config& config) {
    if (!trace.empty()) config.workload.trace = trace;
    if (!format.empty()) config.workload.format = format;
    keys(config);
  };
  return value;
}

Axis read_axis(Fields& fields) {
  const std::string key = fields.text("key");
  Axis axis;
  if (key.empty()) {
    if (!fields.texts("values").empty()) fields.fail("key = \"...\" is missing: values are those of one key");
    axis.name = fields.required("name");
    for (Fields& value : fields.tables("value"))
      axis.values.push_back({value.required("name"), value.keys()});
  } else {
    const std::vector<std::string> texts = fields.texts("values");
    std::vector<std::string> meant = texts;
    for (std::string& text : meant) text = key == Axis::presets ? fields.preset_or_file(text) : text;
    axis = Axis::of_key(key, meant);
    for (std::size_t i = 0; i < texts.size(); ++i) axis.values[i].name = texts[i];
    axis.name = fields.text("name", key);
  }
  axis.baseline = fields.text("baseline");
  fields.expect_no_more();
  fields.checked([&] {
    axis.check();
    if (!axis.baseline.empty()) choose_name("baseline", axis.baseline, names_of(axis.values));
  });
  return axis;
}

Figure read_figure(Fields& fields, const Study& study) {
  Figure figure{fields.required("title"), fields.required("x"), fields.text("series"), read_metric(fields),
                fields.flag("relative", true)};
  figure.note = fields.text("note");
  for (Fields& at : fields.tables("at")) at.pairs(figure.at);
  fields.expect_no_more();
  fields.checked([&] {
    const std::size_t x = study.axis(figure.x);
    if (!figure.series.empty() && study.axis(figure.series) == x)
      throw InputError("x and series are one axis");
    for (const auto& [axis, value] : figure.at)
      choose_name(axis, value, names_of(study.axes[study.axis(axis)].values));
  });
  return figure;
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

void add_folder(const fs::path& folder, const std::string& format, std::vector<Value>& workloads) {
  const std::vector<std::string> files = files_under(folder);
  const fs::path list = folder / "traces.toml";
  Fields described(fs::exists(list) ? load_toml(list, {}, "list") : toml::table());
  for (const std::string& name : described.names()) {
    if (std::binary_search(files.begin(), files.end(), name)) continue;
    described.fail(
        fmt::format("there is no trace '{}'; a file's name goes in quotes, as in [\"{}\"]", name, files[0]));
  }
  for (const std::string& file : files) {
    std::vector<Fields> entries = described.tables(file.c_str());
    if (entries.empty()) entries.emplace_back(toml::table());
    for (Fields& entry : entries) {
      if (entry.flag("skip", false)) continue;
      workloads.push_back(read_workload(entry, entry.text("name", file), folder / file, format));
    }
  }
}

}  // namespace

Study load_study(const std::string& name_or_path) {
  Fields fields(load_toml(name_or_path, studies(), "study"));
  Study study;
  study.title = fields.text("title", fs::path(name_or_path).stem());
  study.about = fields.text("about");
  study.base.push_back(fields.presets());
  for (Fields& keys : fields.tables("set")) study.base.push_back(keys.keys());
  const std::string seeds = fields.text("seeds", "1");
  const std::vector<std::string> metrics = fields.texts("metrics");
  if (!metrics.empty()) study.metrics = metrics;
  fields.checked([&] {
    study.seeds = parse_count(seeds);
    for (const std::string& metric : metrics) metric_called(metric);
  });

  std::vector<Value> workloads;
  for (Fields& entry : fields.tables("workload")) {
    const std::string file = entry.text("file");
    workloads.push_back(
        read_workload(entry, entry.required("name"), file.empty() ? "" : entry.beside(file), ""));
  }
  if (!workloads.empty()) study.axes[0].values = workloads;
  for (Fields& entry : fields.tables("axis")) {
    const Axis axis = read_axis(entry);
    for (const Axis& other : study.axes) {
      if (other.is_called(axis.name) || other.is_called(axis.key))
        entry.fail(other.name + " is an axis already");
    }
    study.axes.push_back(axis);
  }
  std::vector<Fields> figures = fields.tables("figure");
  fields.expect_no_more();
  for (Fields& entry : figures) study.figures.push_back(read_figure(entry, study));
  return study;
}

std::vector<Value> trace_workloads(const std::vector<std::string>& files,
                                   const std::vector<std::string>& folders, const std::string& format) {
  std::map<std::string, int> namesakes;
  for (const fs::path file : files) ++namesakes[file.filename()];
  std::vector<Value> workloads;
  for (const fs::path file : files) {
    Fields none{toml::table()};
    workloads.push_back(
        read_workload(none, namesakes[file.filename()] > 1 ? file : file.filename(), file, format));
  }
  for (const std::string& folder : folders) add_folder(folder, format, workloads);
  return workloads;
}

}  // namespace nandscope::tb
