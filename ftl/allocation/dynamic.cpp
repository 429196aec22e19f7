#include "ftl/allocation/dynamic.h"

namespace nandscope::ftl {

DynamicAllocator::DynamicAllocator(const Setup& setup)
    : setup_(setup),
      dies_(setup.geometry.total_dies()),
      channels_(setup.geometry.channels),
      idle_dies_(setup.geometry.total_dies()),
      round_(stripe(setup, "CWDP")) {
  for (std::uint32_t seat = 0; seat < dies_.size(); ++seat) {
    const hw::DieId id = seated(seat);
    Die& die = dies_[id];
    die.seat = seat;
    die.channel = setup.geometry.address(id).channel;
    ++channels_[die.channel].idle_dies;
    channels_[die.channel].last_started = id;
  }
}

PlaneId DynamicAllocator::choose(const Job& write, const DriveView& drive) {
  const bool fills_word_line = setup_.word_line > 1 && last_ != no_plane &&
                               drive.dies.waiting(last_).programs.size() % setup_.word_line != 0;
  if (!fills_word_line) last_ = bind(write, drive);
  return last_;
}

void DynamicAllocator::on_load(hw::DieId die, std::uint32_t jobs) {
  Die& state = dies_[die];
  Channel& channel = channels_[state.channel];
  const int idled = (jobs == 0) - (state.load == 0);
  if (idled < 0) channel.last_started = die;
  channel.idle_dies += idled;
  idle_dies_ += idled;
  channel.load += jobs - state.load;
  state.load = jobs;
  on_change(die);
}

PlaneId DynamicAllocator::write_to(hw::DieId die) {
  ++dies_[die].writes;
  dies_[die].last_write = ++writes_;
  on_change(die);
  return setup_.plane_of(die, take_turn(dies_[die].next_plane, setup_.geometry.planes));
}

bool DynamicAllocator::can_start(std::uint32_t channel, const DriveView& drive) const {
  const Channel& state = channels_[channel];
  if (state.idle_dies == 0 || !drive.port.bus_idle(channel)) return false;
  // Work that was queued in this instant has not reached the controller yet, but will take the bus.
  return dies_[state.last_started].load == 0 || drive.dies.in_flight(state.last_started) > 0;
}

}  // namespace nandscope::ftl
