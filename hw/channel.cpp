#include "hw/channel.h"

#include "hw/controller/sca_controller.h"
#include "hw/controller/sneaking_controller.h"

namespace nandscope::hw {
namespace {

std::unique_ptr<ControllerPorts> make_controller(const char* name, Board& board, std::uint16_t channel,
                                                 Splice& splice) {
  if (auto own = splice.controller(name, board, channel)) return own;
  if (Wiring(board.config).separate_command_bus) return std::make_unique<ScaController>(name, board, channel);
  return std::make_unique<SneakingController>(name, board, channel);
}

}  // namespace

Channel::Channel(const sc_core::sc_module_name& name, Board& board, std::uint16_t index, Splice& splice,
                 Pins& pins)
    : sc_module(name),
      controller(make_controller("controller", board, index, splice)),
      bus("bus", board),
      lines(Wiring(board.config).kind == LineKind::interrupt ? "irq_n" : "rb_n") {
  const Wiring wiring(board.config);
  ways.init(board.config.geometry.ways, [&](const char* way_name, std::size_t way) {
    return new Package(way_name, board, index, static_cast<std::uint16_t>(way));
  });
  lines.init(wiring.lines, [&](const char* line_name, std::size_t line) {
    return new OpenDrainLine(line_name, board, index, static_cast<std::uint32_t>(line));
  });

  const auto wire = [&](const std::string& wire_name, const Pin& driven) -> const Signal& {
    const std::string full_name = "ch" + std::to_string(index) + '.' + wire_name;
    pins[full_name] = &driven;
    return splice.wire(full_name, driven);
  };
  splice.connect(controller->bus(), bus.controller());
  bus.paused.bind(wire("paused", controller->paused));
  for (std::uint32_t line = 0; line < wiring.lines; ++line) {
    const Signal& seen = wire(wiring.line_name(line), lines[line]);
    if (wiring.lines_connected) controller->lines[line].bind(seen);
  }
  std::vector<const Signal*> enables(wiring.targets);
  for (std::uint32_t target = 0; target < wiring.targets; ++target)
    enables[target] = &wire(wiring.enable_name(target), bus.ce_n[target]);

  for (DieAddress at{index}; at.way < ways.size(); ++at.way) {
    Package& package = ways[at.way];
    for (at.die = 0; at.die < package.dies.size(); ++at.die) {
      Die& die = package.dies[at.die];
      die.ce_n.bind(*enables[wiring.target_of(at)]);
      die.line.bind(lines[wiring.line_of(at)]);
      bus.attach(die);
    }
  }
}

}  // namespace nandscope::hw
