#include "hw/schemes/catalogue.h"

#include "hw/base/error.h"

namespace nandscope::hw {
namespace {

constexpr SchemeEntry catalogue[] = {
    {{"wocs", "polls every active die after each burst; never sneaks"}, make_wocs, StatusPins::shared},
    {{"pcs", "as wocs, and sneaks into each burst to poll"}, make_pcs, StatusPins::shared},
    {{"ics", "dies interrupt; sneaks on each interrupt and for each new command"},
     make_ics,
     StatusPins::interrupt},
    {{"dcs", "CE# and R/B# for every die: the ideal, at a cost in pins"}, make_dcs, StatusPins::dedicated},
    {{"timer", "polls a die only once the time that it has learned to expect is up"},
     make_timer,
     StatusPins::none},
    {{"sca", "commands and polls on their own bus, beside the data (ONFI 5.2)"},
     make_wocs,
     StatusPins::shared,
     true},
};

}  // namespace

std::vector<SchemeName> schemes() {
  std::vector<SchemeName> labels;
  for (const SchemeEntry& entry : catalogue) labels.push_back(entry.label);
  return labels;
}

const SchemeEntry& find_scheme(std::string_view name) {
  for (const SchemeEntry& entry : catalogue) {
    if (entry.label.name == name) return entry;
  }
  std::string message = "controller.scheme is \"" + std::string(name) + "\"; use one of:";
  for (const SchemeEntry& entry : catalogue) message.append(" ").append(entry.label.name);
  throw InputError(message);
}

}  // namespace nandscope::hw
