#include "ftl/allocation/binder.h"

#include <fmt/core.h>

#include "hw/base/error.h"

namespace nandscope::ftl {

Binder::Binder(Context& context, Space& space, Dispatcher& dispatcher, std::unique_ptr<Allocator> allocator)
    : context_(context),
      space_(space),
      dispatcher_(dispatcher),
      allocator_(std::move(allocator)),
      planes_(context.planes),
      slack_(-static_cast<std::int64_t>(context.logical_pages)) {
  for (std::uint32_t plane = 0; plane < context.planes; ++plane) update_quota(PlaneId{plane});
  const auto even_share = divide_up<std::uint64_t>(context.logical_pages, context.planes);
  comfortable_ = (even_share + context.quota(context.good_blocks)) / 2;
  if (allocator_->dynamic()) {
    dispatcher.watch_loads([this](hw::DieId die) { allocator_->on_load(die, dispatcher_.load(die)); });
  }
}

void Binder::update_quota(PlaneId plane) {
  const std::uint64_t quota = context_.quota(space_.good_blocks(plane));
  slack_ += static_cast<std::int64_t>(quota - planes_[plane].quota);
  planes_[plane].quota = quota;
}

void Binder::decide() {
  while (Job* write = undecided_.front()) {
    const PlaneId wanted =
        allocator_->choose(*write, {dispatcher_, space_, context_.port, *this, undecided_});
    if (wanted == no_plane) return;
    undecided_.pop();
    const PlaneId plane = book(wanted, write->old_plane);
    context_.counters.redirected_pages += plane != wanted;
    write->place.plane = plane;
    dispatcher_.enqueue(*write, hw::Op::program);
  }
}

PlaneId Binder::book(PlaneId wanted, PlaneId old) {
  if (wanted >= context_.planes) {
    throw RunError(fmt::format("ftl.allocation = \"{}\" chose plane {} of a drive that has {}",
                               context_.config.allocation, std::uint32_t{wanted}, context_.planes));
  }
  const bool welcome = welcomes(wanted);
  const bool can_stay = old != no_plane && !overfull(old);
  const bool stays = can_stay && (old == wanted || !welcome || slack_ <= 0);
  const PlaneId plane = stays ? old : welcome ? wanted : any_with_room();
  if (!stays) {
    ++planes_[plane].tenants;
    slack_ -= old != no_plane;
  }
  if (space_.low(plane)) space_.changed.add(plane);
  return plane;
}

PlaneId Binder::any_with_room() {
  for (std::uint32_t tried = 0; tried < context_.planes; ++tried) {
    search_from_ = (search_from_ + 1) % context_.planes;
    if (planes_[search_from_].tenants < planes_[search_from_].quota) return PlaneId{search_from_};
  }
  throw RunError(
      fmt::format("the drive is worn out: its {} retired blocks have used up the spare; raise ftl.spare, or "
                  "lower nand.program_fail_rate and nand.erase_fail_rate",
                  space_.census().retired_blocks));
}

void Binder::resubmit(Job& write) {
  if (write.place.plane != write.old_plane) {
    remove_tenant(write.place.plane);
    slack_ += write.old_plane != no_plane;
  }
  submit(write);
}

void Binder::commit(const Job& write) {
  if (write.old_plane == no_plane || write.old_plane == write.place.plane) return;
  remove_tenant(write.old_plane);
  ++slack_;
}

}  // namespace nandscope::ftl
