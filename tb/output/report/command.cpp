#include "tb/output/report/command.h"

#include <algorithm>

#include "tb/config/setter.h"
#include "tb/io/words.h"

namespace nandscope::tb {

std::vector<Setting> changes_from_presets(const Config& config) {
  Config ours = config, base;
  base.policies = config.policies;
  for (const Layer& layer : config.layers) {
    if (layer.is_preset()) apply_file(base, layer.name);
  }
  // Each change is also applied to `base`, as setting one key may change a later one.
  std::vector<Setting> changes;
  Setter setter(base);
  const auto add_differences = [&](const KeyTable& wanted, const KeyTable& inherited) {
    for (std::size_t i = 0; i < wanted.keys().size(); ++i) {
      const Key& key = wanted.keys()[i];
      if (key.literal() == inherited.keys()[i].literal()) continue;
      changes.push_back(key.setting());
      setter.set(key.name, changes.back().value);
    }
  };
  add_differences(KeyTable(ours), setter.table());
  const auto change_of = [&changes](const char* key) {
    return std::find_if(changes.begin(), changes.end(),
                        [key](const Setting& each) { return each.key == key; });
  };
  // A new spare drops the preset's capacity by itself.
  if (change_of("ftl.spare") != changes.end() && change_of("drive.capacity") != changes.end() &&
      ours.ftl.capacity == 0)
    changes.erase(change_of("drive.capacity"));

  const std::vector<StreamOptions> of_presets = streams_of(base);
  for (StreamOptions& stream : streams_of(config)) {
    if (stream.name.empty()) continue;
    const auto namesake =
        std::find_if(of_presets.begin(), of_presets.end(),
                     [&stream](const StreamOptions& other) { return other.name == stream.name; });
    const bool is_new = namesake == of_presets.end();
    WorkloadOptions inherited = is_new ? ours.workload : namesake->workload;
    const std::string prefix = "stream." + stream.name;
    const std::size_t before = changes.size();
    add_differences(KeyTable(prefix, stream.workload), KeyTable(prefix, inherited));
    if (is_new && changes.size() == before)  // A stream exists only once one of its keys is set.
      changes.push_back({prefix + ".weight", std::to_string(stream.workload.weight)});
  }
  return changes;
}

std::string run_command_line(const Config& config) {
  std::vector<std::string> words{"nandscope", "run"};
  for (const Layer& layer : config.layers) {
    if (layer.is_preset()) words.insert(words.end(), {"--config", layer.name});
  }
  for (const Setting& change : changes_from_presets(config)) {
    const bool is_trace = change.key == "workload.trace" && config.streams.empty();
    words.insert(words.end(), {is_trace ? "--trace" : "--set", is_trace ? change.value : change.text()});
  }
  return shell_line(words);
}

}  // namespace nandscope::tb
