#include "hw/wiring.h"

#include "hw/schemes/catalogue.h"

namespace nandscope::hw {

Wiring::Wiring(const Config& config) {
  const SchemeEntry& scheme = find_scheme(config.controller.scheme);
  const std::uint32_t dies = config.geometry.dies_per_channel();
  const bool interrupts = scheme.pins == StatusPins::interrupt;

  kind = interrupts ? LineKind::interrupt : LineKind::ready_busy;
  lines_connected =
      scheme.pins == StatusPins::shared ? config.controller.rb : scheme.pins != StatusPins::none;
  separate_command_bus = scheme.separate_command_bus;
  dedicated_pins = scheme.pins == StatusPins::dedicated;
  dies_per_way = config.geometry.dies;
  dies_per_target = dedicated_pins ? 1 : dies_per_way;
  targets = dies / dies_per_target;
  lines = interrupts && config.controller.irq == IrqScope::channel ? 1 : targets;
}

std::uint32_t Wiring::controller_pins(Interface interface) const {
  // DQ[7:0], CLE, ALE, WE#, RE# and WP#; DDR adds RE's complement and the DQS pair. SCA reuses the same pins.
  const std::uint32_t shared = interface == Interface::sdr ? 13 : 16;
  return shared + targets + (lines_connected ? lines : 0);
}

bool program_clears_siblings(const Config& config) {
  return config.bus.timing == TimingModel::onfi && !config.nand.program_clear &&
         Wiring(config).dies_per_target > 1;
}

}  // namespace nandscope::hw
