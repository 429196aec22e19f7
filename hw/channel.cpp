#include "hw/channel.h"

namespace nandscope::hw {

Channel::Channel(const sc_core::sc_module_name& name, Board& board, std::uint16_t index, Splice& splice)
    : sc_module(name),
      controller(make_controller("controller", board, index)),
      bus("bus", board),
      lines(Wiring(board.config).kind == LineKind::interrupt ? "irq_n" : "rb_n") {
  const Wiring wiring(board.config);
  ways.init(board.config.geometry.ways, [&](const char* way_name, std::size_t way) {
    return new Package(way_name, board, index, static_cast<std::uint16_t>(way));
  });
  lines.init(wiring.lines, [&](const char* line_name, std::size_t line) {
    return new OpenDrainLine(line_name, board, index, static_cast<std::uint32_t>(line));
  });
  ce_n.init(wiring.targets);

  splice.connect(controller->bus, bus.controller);
  controller->paused.bind(paused);
  bus.paused.bind(paused);
  for (Pin& enable : ce_n) controller->ce_n.bind(enable);
  if (wiring.lines_connected) {
    for (Pin& line : lines) controller->lines.bind(splice.line(line));
  }

  for (DieAddress at{index}; at.way < ways.size(); ++at.way) {
    Package& package = ways[at.way];
    for (at.die = 0; at.die < package.dies.size(); ++at.die) {
      Die& die = package.dies[at.die];
      die.ce_n.bind(ce_n[wiring.target_of(at)]);
      die.line.bind(lines[wiring.line_of(at)]);
      bus.attach(die);
    }
  }
}

}  // namespace nandscope::hw
