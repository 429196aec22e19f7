#pragma once

#include <memory>
#include <string_view>

#include "hw/schemes/scheme.h"

namespace nandscope::hw {

enum class StatusPins : std::uint8_t {
  none,
  shared,     ///< One R/B# per way, unless the controller does without.
  interrupt,  ///< One interrupt line per way or per channel.
  dedicated,  ///< CE# and R/B# for each die.
};

struct SchemeEntry {
  SchemeName label;
  std::unique_ptr<Scheme> (*make)(const Scheme::Context&);
  StatusPins pins;
  bool separate_command_bus = false;
};

/// Throws an InputError that lists the names.
const SchemeEntry& find_scheme(std::string_view name);

std::unique_ptr<Scheme> make_wocs(const Scheme::Context& context);
std::unique_ptr<Scheme> make_pcs(const Scheme::Context& context);
std::unique_ptr<Scheme> make_ics(const Scheme::Context& context);
std::unique_ptr<Scheme> make_dcs(const Scheme::Context& context);
std::unique_ptr<Scheme> make_timer(const Scheme::Context& context);

}  // namespace nandscope::hw
