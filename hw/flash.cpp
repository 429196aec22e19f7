#include "hw/flash.h"

#include <sysc/kernel/sc_dynamic_processes.h>

#include "hw/channel.h"

namespace nandscope::hw {

namespace {

Config validated(Config config) {
  validate(config);
  return config;
}

}  // namespace

Flash::Flash(const sc_core::sc_module_name& name, Timeline& timeline, Config config, Probe& probe,
             Splice* splice)
    : sc_module(name), config_(validated(std::move(config))), board_(timeline, config_, probe) {
  if (splice) timeline.watch();
  Splice direct;
  for (std::uint32_t index = 0; index < config_.geometry.channels; ++index) {
    channels_.push_back(std::make_unique<Channel>(("ch" + std::to_string(index)).c_str(), board_,
                                                  static_cast<std::uint16_t>(index),
                                                  splice ? *splice : direct, pins_));
    for (Package& package : channels_.back()->ways) {
      for (Die& die : package.dies) cells_.push_back(&die.cells());
    }
  }
}

Flash::~Flash() = default;

TargetSocket<Command>& Flash::socket(std::uint32_t channel) {
  return channels_[channel]->controller->commands();
}

ControllerStatus& Flash::status(std::uint32_t channel) { return *channels_[channel]->controller; }

const Pins& Flash::pins() {
  board_.timeline.watch();
  return pins_;
}

void Flash::trace_pins(sc_core::sc_trace_file* file, const std::string& prefix) {
  sc_core::sc_spawn_options on_any_edge;
  on_any_edge.spawn_method();
  on_any_edge.dont_initialize();
  for (const auto& [pin_name, pin] : pins()) {
    sc_core::sc_trace(file, *pin, prefix + pin_name);
    on_any_edge.set_sensitivity(&pin->value_changed_event());
  }
  // The kernel writes a change when time moves on, and so would lose those of the last instant.
  sc_core::sc_spawn([this] { after_edge_.notify(sc_core::sc_get_time_resolution()); },
                    sc_core::sc_gen_unique_name("trace_pins"), &on_any_edge);
}

std::vector<std::string> Flash::waits() const {
  std::vector<std::string> waits;
  for (const auto& channel : channels_) channel->controller->describe_waits(waits);
  return waits;
}

}  // namespace nandscope::hw
