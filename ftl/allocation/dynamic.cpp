#include "ftl/allocation/dynamic.h"

#include "hw/base/require.h"

namespace nandscope::ftl {

DynamicAllocator::DynamicAllocator(const Setup& setup)
    : setup_(setup),
      dies_(setup.geometry.total_dies()),
      channels_(setup.geometry.channels),
      idle_dies_(setup.geometry.total_dies()),
      round_(stripe(setup, "CWDP")),
      last_(setup.frontiers, no_plane) {
  require(
      setup.group_dies == 1,
      "ftl.allocation = \"{}\" chooses each write's die, but a superblock of several dies goes round them; "
      "use ftl.superblock = \"die\", or a static order",
      setup.config.allocation);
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
  PlaneId& last = last_[static_cast<std::size_t>(write.frontier)];
  if (last != no_plane && drive.space.filling(last, write)) return last;

  writes_wait_ = true;
  if (overtakes_ > dies_.size() * setup_.config.max_overtakes) {
    overdue_ = divide_up<std::size_t>(drive.undecided.size(), setup_.program_units);
    overtakes_ = 0;
  }
  last = overdue_ ? bind_overdue(write, drive) : bind(write, drive);
  overdue_ -= overdue_ > 0;
  if (last != no_plane && drive.undecided.size() <= setup_.program_units) {
    overtakes_ = overdue_ = 0;
    writes_wait_ = false;
  }
  return last;
}

PlaneId DynamicAllocator::bind_overdue(const Job& /*write*/, const DriveView& /*drive*/) {
  return write_to(next_for_overdue());
}

void DynamicAllocator::on_request(const Request& request) {
  if (writes_wait_ && request.op == RequestOp::read)
    overtakes_ += setup_.by_page_size.divide(request.bytes + setup_.geometry.page_size - 1).quotient;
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
