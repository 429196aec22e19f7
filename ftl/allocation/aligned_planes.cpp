// The write side of MBM and of TBM. Both keep each die's planes aligned; MBM's writes also wait for idle
// dies.
#include "ftl/allocation/channel_caps.h"
#include "ftl/allocation/dynamic.h"
#include "ftl/allocation/read_areas.h"
#include "ftl/core/worklist.h"
#include "hw/base/require.h"

namespace nandscope::ftl {
namespace {

/// The *degree* of an idle die is the number of its planes that one program can fill, and that of a chip is
/// the sum over its idle dies.
class AlignedPlanes : public DynamicAllocator {
 public:
  AlignedPlanes(const Setup& setup, const MbmConfig& parts)
      : DynamicAllocator(setup),
        parts_(parts),
        read_areas_(setup, parts.read_threshold),
        by_dies_(setup.geometry.total_dies()),
        by_dies_per_chip_(setup.geometry.dies),
        caps_(channels_.size()),
        die_degrees_(dies_.size()),
        chip_degrees_(channels_.size() * setup.geometry.ways),
        die_tokens_(chip_degrees_.size()),
        chip_tokens_(channels_.size()),
        unrated_(dies_.size()) {
    require(!setup.superblocks,
            "ftl.allocation = \"{}\" aligns planes that are written apart; use ftl.superblock = \"plane\"",
            setup.config.allocation);
    for (std::uint32_t die = 0; die < dies_.size(); ++die) unrated_.add(hw::DieId{die});
  }

  void on_request(const Request& request) override {
    read_areas_.note(request);
    DynamicAllocator::on_request(request);
  }

 private:
  enum class Prefer : std::uint8_t { least, most, next };

  struct Pointer {
    PlaneId plane;
    std::uint32_t page;
  };

  PlaneId bind(const Job& write, const DriveView& drive) override {
    if (goes_by_address(write)) return by_address(write, drive);
    if (plan_.empty() && idle_dies_) make_plan(drive);
    if (plan_.empty()) return no_plane;
    const PlaneId plane = plan_.back();
    plan_.pop_back();
    return bound_to(plane, drive);
  }

  PlaneId bind_overdue(const Job& write, const DriveView& drive) override {
    if (goes_by_address(write)) return by_address(write, drive);
    return bound_to(planes_to_fill(next_for_overdue(), drive).front().plane, drive);
  }

  Lpn page_of(const Job& write) const { return Lpn{setup_.by_units_per_page.divide(write.lpn).quotient}; }
  virtual bool goes_by_address(const Job& write) const { return read_areas_.contain(page_of(write)); }
  PlaneId by_address(const Job& write, const DriveView& drive) {
    const hw::DieId die = seated(by_dies_.divide(page_of(write)).remainder);
    return bound_to(planes_to_fill(die, drive).front().plane, drive);
  }

  PlaneId bound_to(PlaneId plane, const DriveView& drive) {
    if (drive.undecided.size() <= setup_.program_units) plan_.clear();  // What is left would go stale.
    take_turn(dies_[setup_.die_of(plane)].next_plane, setup_.geometry.planes);
    return plane;
  }

  void on_change(hw::DieId die) override {
    if (dies_[die].load == 0) return unrated_.add(die);
    if (die_degrees_[die]) set_degree(die, 0);
  }

  void set_degree(hw::DieId die, std::size_t degree) {
    chip_degrees_[by_dies_per_chip_.divide(die).quotient] += degree - die_degrees_[die];
    die_degrees_[die] = degree;
  }

  /// Lists a plane for as many of the undecided writes as can start now.
  void make_plan(const DriveView& drive) {
    while (!unrated_.empty()) {
      const hw::DieId die = unrated_.pop();
      if (dies_[die].load == 0) set_degree(die, planes_to_fill(die, drive).size());
    }
    std::uint32_t turn = first_channel_;
    const auto writes = divide_up<std::uint64_t>(drive.undecided.size(), setup_.program_units);
    const auto even_share = divide_up<std::uint64_t>(writes, caps_.size());
    for (ChannelCaps::Channel& channel : caps_) {
      const std::uint32_t number = take_turn(turn, caps_.size());
      channel = {number, channels_[number].load, even_share};
    }
    if (parts_.balance_channels) balancer_.share(caps_, writes);

    for (const ChannelCaps::Channel& channel : caps_) {
      const std::size_t end = std::min<std::uint64_t>(writes, plan_.size() + channel.cap);
      if (end == plan_.size() || channels_[channel.number].idle_dies == 0) continue;
      plan_channel(channel.number, end, drive);
      first_channel_ = channel.number;
      take_turn(first_channel_, caps_.size());
    }
    std::reverse(plan_.begin(), plan_.end());
  }

  /// With minimal chip consumption, the chip of the least degree goes first, as a write realigns it. Then
  /// come those of the most, each filled before the next is begun.
  void plan_channel(std::uint32_t channel, std::size_t end, const DriveView& drive) {
    const hw::Geometry& geometry = setup_.geometry;
    Prefer prefer = parts_.min_chips ? Prefer::least : Prefer::next;
    while (plan_.size() < end) {
      const auto chip = pick(chip_degrees_, channel, geometry.ways, chip_tokens_, prefer);
      if (!chip) return;
      while (const auto number = pick(die_degrees_, *chip, geometry.dies, die_tokens_, Prefer::least)) {
        const hw::DieId die{*number};
        for (const Pointer& pointer : planes_to_fill(die, drive)) {
          if (plan_.size() < end) plan_.push_back(pointer.plane);
        }
        set_degree(die, 0);
        unrated_.add(die);  // It stays idle if the binder overrules the plan.
        if (!parts_.min_chips || plan_.size() == end) break;
      }
      if (parts_.min_chips) prefer = Prefer::most;
    }
  }

  /// One of a group's `size` members that has a degree. The group's token breaks ties, to spread the wear.
  static std::optional<std::uint32_t> pick(const std::vector<std::size_t>& degrees, std::uint32_t group,
                                           std::uint32_t size, std::vector<std::uint32_t>& tokens,
                                           Prefer prefer) {
    std::optional<std::uint32_t> best;
    std::uint32_t turn = tokens[group];
    for (std::uint32_t tried = 0; tried < size; ++tried) {
      const std::uint32_t member = group * size + take_turn(turn, size);
      const std::size_t degree = degrees[member];
      if (degree == 0) continue;
      if (best && !(prefer == Prefer::least ? degree < degrees[*best] : degree > degrees[*best])) continue;
      best = member;
      tokens[group] = turn;
      if (prefer == Prefer::next) break;
    }
    return best;
  }

  /// The planes whose write pointers are furthest behind: all of them on an aligned die. Never empty.
  const std::vector<Pointer>& planes_to_fill(hw::DieId die, const DriveView& drive) {
    pointers_.clear();
    for (std::uint32_t number = 0; parts_.align_planes && number < setup_.geometry.planes; ++number) {
      const PlaneId plane = setup_.plane_of(die, number);
      const std::size_t queued = drive.dies.waiting(plane).programs.size() * setup_.word_line;
      const auto page = setup_.by_pages.divide(drive.space.next_page(plane) + queued).remainder;
      if (drive.space.welcomes(plane)) pointers_.push_back({plane, page});
    }
    if (pointers_.empty()) pointers_.push_back({setup_.plane_of(die, dies_[die].next_plane), 0});

    const auto nearer = [this](const Pointer& a, const Pointer& b) { return lag(a.page) < lag(b.page); };
    const std::uint32_t last = std::min_element(pointers_.begin(), pointers_.end(), nearer)->page;
    const auto ahead = [last](const Pointer& pointer) { return pointer.page != last; };
    pointers_.erase(std::remove_if(pointers_.begin(), pointers_.end(), ahead), pointers_.end());
    return pointers_;
  }

  /// The pages from this one to the furthest pointer. Pointers wrap round, so the last has the least.
  std::uint32_t lag(std::uint32_t page) const {
    std::uint32_t most = 0;
    for (const Pointer& other : pointers_)
      most = std::max(most, other.page - page + (other.page < page ? setup_.geometry.pages : 0));
    return most;
  }

  MbmConfig parts_;
  ReadAreas read_areas_;
  Divisor by_dies_, by_dies_per_chip_;
  ChannelCaps balancer_;
  std::vector<ChannelCaps::Channel> caps_;
  std::vector<std::size_t> die_degrees_, chip_degrees_;
  std::vector<std::uint32_t> die_tokens_, chip_tokens_;
  std::uint32_t first_channel_ = 0;
  Worklist<hw::DieId> unrated_;  // Dies that may have become idle since the last plan.
  std::vector<PlaneId> plan_;    // The next write's plane is last.
  std::vector<Pointer> pointers_;
};

/// The address gives the die, at once, and only the plane is chosen.
class TwinBlocks : public AlignedPlanes {
 public:
  using AlignedPlanes::AlignedPlanes;
  bool collects_twins() const override { return true; }

 private:
  bool goes_by_address(const Job& /*write*/) const override { return true; }
};

}  // namespace

std::unique_ptr<Allocator> make_mbm_allocator(const Setup& setup) {
  return std::make_unique<AlignedPlanes>(setup, setup.config.mbm);
}

std::unique_ptr<Allocator> make_twin_blocks(const Setup& setup) {
  setup.require_multiplane("ftl.allocation = \"tbm\"");
  MbmConfig parts;
  parts.read_threshold = 0;
  return std::make_unique<TwinBlocks>(setup, parts);
}

}  // namespace nandscope::ftl
