#include "tb/wave/save_file.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "hw/wiring.h"
#include "tb/io/embedded.h"
#include "tb/io/whole_file.h"

namespace nandscope::tb {

std::vector<EmbeddedFile> gtkwave_filters();

namespace {

namespace fs = std::filesystem;
using Variable = VcdWriter::Variable;

constexpr const char* filter_folder = "gtkwave-filters";

// GTKWave's trace flags and colours.
constexpr unsigned hex = 0x22, decimal = 0x24, binary = 0x28, filtered = 0x2000;
constexpr unsigned group_begins = 0x800200, group_ends = 0x1000200, closed = 0x400000, collapsed = 0x1000;
enum Colour : std::uint8_t { plain, red, orange, yellow, green, blue, indigo, violet };

struct Style {
  std::string_view name;
  unsigned flags;
  Colour colour;
  const char* filter = nullptr;
};

constexpr Style styles[] = {
    {"phase", hex | filtered, plain, "phase.txt"},
    {"opcode", hex | filtered, green, "opcode.txt"},
    {"status", hex | filtered, green, "status.txt"},
    {"state", hex | filtered, plain, "state.txt"},
    {"way", decimal, plain},
    {"die", decimal, plain},
    {"request", decimal, plain},
    {"paused", binary, yellow},
    {"ce_n", binary, green},
    {"rb_n", binary, red},
    {"irq_n", binary, red},
    {"rb_drive_n", binary, orange},
    {"dq", hex, green},
    {"", binary, green},
};

const Style& style_of(std::string_view name) {
  if (name.substr(0, 3) == "ca_") name.remove_prefix(3);
  return *std::find_if(std::begin(styles), std::end(styles) - 1,
                       [&](const Style& row) { return row.name == name; });
}

// The window's size, and what its panes and bars leave for the waves, in pixels.
constexpr int window_width = 1500, names_width = 210, waves_width = 1222;
constexpr int bars_height = 110, row_height = 23, max_height = 1040;

bool says_nothing(const Variable& variable, const hw::Config& config) {
  if (variable.name == "rdy") return !config.controller.cache_read && !config.controller.cache_program;
  if (variable.name == "rb_drive_n") return hw::Wiring(config).dedicated_pins;
  return variable.name == "background" && !variable.active;
}

/// On one line, whatever the name holds: the next line would be a directive.
std::string file_name(const std::string& path) {
  std::string name = fs::path(path).filename().string();
  std::replace(name.begin(), name.end(), '\n', '?');
  return name;
}

/// Lists the signals in groups, a channel's ways below it. What never moved is left out.
class Rows {
 public:
  Rows(const std::vector<Variable>& variables, const hw::Config& config, const View& view) {
    std::set<std::vector<std::string>> active;
    for (const Variable& variable : variables) {
      for (auto scope = variable.scope; variable.active && !scope.empty(); scope.pop_back())
        active.insert(scope);
    }
    // The channel in view goes first: its own pins, the way in view, its other ways. The rest are folded.
    const std::string channel = fmt::format("ch{}", view.channel);
    const std::string way = view.first_way ? fmt::format("way{}", *view.first_way) : "";
    const auto rank = [&](const Variable& variable) {
      if (variable.scope[0] != channel) return 2;
      return variable.scope.size() == 1 || variable.scope[1] == way ? 0 : 1;
    };
    for (const int turn : {0, 1, 2}) {
      for (const Variable& variable : variables) {
        if (rank(variable) != turn || says_nothing(variable, config)) continue;
        if (variable.scope.size() == 1 || active.count(variable.scope) > 0) add(variable, turn < 2);
      }
      if (turn > 0) enter({}, turn < 2);
    }
  }

  std::string text;
  int visible = 0;

 private:
  void add(const Variable& variable, bool open) {
    const auto depth = static_cast<std::ptrdiff_t>(std::min<std::size_t>(2, variable.scope.size()));
    enter({variable.scope.begin(), variable.scope.begin() + depth}, open);
    const Style& style = style_of(variable.name);
    text += fmt::format("@{:x}\n[color] {}\n", style.flags | (open ? 0 : collapsed),
                        static_cast<int>(style.colour));
    // Each filter has a number of its own. GTKWave moves these paths to wherever it finds the save file.
    if (style.filter) text += fmt::format("^{} /{}/{}\n", &style - styles + 1, filter_folder, style.filter);
    const std::string label =
        variable.scope.size() > 2 ? variable.scope[2] + ' ' + variable.name : variable.name;
    text += fmt::format("+{{{}}} {}.{}{}\n", label, absl::StrJoin(variable.scope, "."), variable.name,
                        variable.width > 1 ? fmt::format("[{}:0]", variable.width - 1) : "");
    visible += open;
  }

  void enter(const std::vector<std::string>& scope, bool open) {
    while (groups_.size() > scope.size() || !std::equal(groups_.begin(), groups_.end(), scope.begin())) {
      const unsigned hidden = groups_.size() == 1 ? closed | collapsed : collapsed;
      text += fmt::format("@{:x}\n-{}\n", group_ends | (open ? 0 : hidden), groups_.back());
      groups_.pop_back();
      visible += open;
    }
    while (groups_.size() < scope.size()) {
      const unsigned hidden = groups_.empty() ? closed : collapsed;
      groups_.push_back(scope[groups_.size()]);
      text += fmt::format("@{:x}\n-{}\n", group_begins | (open ? 0 : hidden), groups_.back());
      visible += open || groups_.size() == 1;
    }
  }

  std::vector<std::string> groups_;
};

std::string save_file_path(const std::string& vcd_path) {
  fs::path path(vcd_path);
  return path.extension() == ".vcd" ? path.replace_extension(".gtkw").string() : vcd_path + ".gtkw";
}

}  // namespace

SaveFile::SaveFile(const std::string& vcd_path, OutputSet& outputs)
    : vcd_path_(vcd_path), file_(*outputs.open(save_file_path(vcd_path))) {}

void SaveFile::write(const std::vector<Variable>& variables, const hw::Config& config, const View& view,
                     const std::vector<Time>& markers) {
  write_filters();
  const Rows rows(variables, config, view);
  // At zoom 0 GTKWave draws a time unit 200 pixels wide, and each step down halves that.
  const auto length = static_cast<double>(std::max(ns, view.shown.end - view.shown.begin));
  const double zoom = -std::log2(length * 200 / waves_width);
  std::vector<Time> named = markers;
  named.resize(26, -1);  // GTKWave has the markers A to Z.
  file_.write(
      fmt::format("[dumpfile] \"/{}\"\n[savefile] \"/{}\"\n[timestart] {}\n[size] {} {}\n*{:.6f} -1 {}\n"
                  "[sst_expanded] 0\n[signals_width] {}\n{}",
                  file_name(vcd_path_), file_name(file_.path()), view.shown.begin, window_width,
                  std::min(max_height, bars_height + row_height * rows.visible), zoom,
                  absl::StrJoin(named, " "), names_width, rows.text));
}

void SaveFile::write_filters() const {
  const fs::path folder = fs::path(vcd_path_).parent_path() / filter_folder;
  fs::create_directory(folder);
  for (const EmbeddedFile& filter : gtkwave_filters()) write_file(folder / filter.name, filter.text);
}

}  // namespace nandscope::tb
