#pragma once

#include <string_view>
#include <vector>

#include "hw/config.h"

namespace nandscope::hw {

/// What a die says on its open-drain pin.
enum class LineKind : std::uint8_t {
  ready_busy,  ///< Low while it is busy.
  interrupt,   ///< Low from the end of its work until its status is read.
};

/// How the dies of one channel share CE# and status lines. The scheme decides it.
struct Wiring {
  explicit Wiring(const Config& config);

  LineKind kind;
  bool lines_connected;       ///< Whether the controller has pins for the lines.
  bool separate_command_bus;  ///< SCA.
  std::uint32_t dies_per_way;
  std::uint32_t dies_per_target;  ///< A target is the dies behind one CE#.
  std::uint32_t dies_per_line;
  std::uint32_t targets;
  std::uint32_t lines;

  /// A die's number within its channel.
  std::uint32_t slot_of(DieAddress at) const { return at.way * dies_per_way + at.die; }
  std::uint32_t target_of(DieAddress at) const { return slot_of(at) / dies_per_target; }
  std::uint32_t line_of(DieAddress at) const { return slot_of(at) / dies_per_line; }

  /// The controller's signal pins for one channel.
  std::uint32_t controller_pins(Interface interface) const;
};

struct SchemeName {
  std::string_view name;
  std::string_view summary;
};

/// The values of ControllerConfig::scheme.
std::vector<SchemeName> schemes();

}  // namespace nandscope::hw
