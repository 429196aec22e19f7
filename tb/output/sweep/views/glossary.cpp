#include "tb/output/sweep/views/glossary.h"

#include <map>

#include "hw/wiring.h"
#include "tb/config/key_table.h"
#include "tb/config/presets.h"
#include "tb/io/names.h"
#include "tb/output/report/conditions.h"

namespace nandscope::tb {
namespace {

template <class Table>
std::string summary_in(const Table& table, const std::string& name) {
  for (const auto& row : table) {
    if (same_name(row.name, name)) return std::string(row.summary);
  }
  return "";
}

/// What `nandscope list` says of a key's value.
std::string listed_meaning(const std::string& key, const std::string& value, const ftl::Policies& policies) {
  if (same_name(key, "controller.scheme")) return summary_in(hw::schemes(), value);
  if (same_name(key, "ftl.allocation")) return summary_in(policies.allocation, value);
  if (same_name(key, "ftl.scheduler")) return summary_in(policies.scheduler, value);
  if (same_name(key, "ftl.gc")) return summary_in(policies.gc, value);
  if (same_name(key, "ftl.cost")) return summary_in(policies.cost, value);
  if (!same_name(key, Axis::presets)) return "";
  const std::vector<EmbeddedFile> built_in = presets();
  const EmbeddedFile* preset = find_stem(built_in, value);
  return preset ? std::string(preset->title()) : "";
}

Glossary::Entry entry_of(const Axis& axis, Config config) {
  Glossary::Entry entry{axis.about, {}, {}};
  const KeyTable table(config);
  for (const Key& key : table.keys()) {
    if (entry.about.empty() && same_name(key.name, axis.key))
      entry.about = (axis.name == axis.key ? "" : key.name + ": ") + key.summary;
  }
  for (const AxisValue& value : axis.values)
    entry.meanings.push_back(value.about.empty() ? listed_meaning(axis.key, value.name, config.policies)
                                                 : value.about);
  return entry;
}

}  // namespace

Glossary::Glossary(const Plan& plan) {
  const std::vector<Axis>& all = plan.study().axes;
  Facts of_drive, of_load;
  std::map<std::pair<std::size_t, std::size_t>, Facts> of_value;  // By axis and position.
  for (std::size_t cell = 0; cell < plan.cells(); ++cell) {
    const Config config = plan.config(plan.point_at(cell, 0));
    const Facts facts = load_facts(config);
    keep_common(of_drive, drive_facts(config));
    keep_common(of_load, facts);
    for (std::size_t axis = 0; axis < all.size(); ++axis) {
      if (all[axis].condition && all[axis].key.empty())
        keep_common(of_value[{axis, plan.position(cell, axis)}], facts);
    }
  }
  of_drive.insert(of_drive.end(), of_load.begin(), of_load.end());
  common = facts_text(of_drive);
  for (const Axis& axis : all) axes.push_back(entry_of(axis, plan.config(0)));
  for (const auto& [place, facts] : of_value) axes[place.first].loads.push_back(facts_text(facts));
}

}  // namespace nandscope::tb
