#pragma once

#include <map>
#include <optional>

#include "ftl/request.h"
#include "ftl/space/layout.h"
#include "ftl/space/permutation.h"
#include "ftl/space/steady_state.h"

namespace nandscope::ftl {

/// What a drive holds at the start, as a formula: Setup::prefill_units and a map in flash, in address order
/// or, with Config::precondition, as endless random writes would have left them.
///
/// Pages' worth of units go round the groups as `home_of` says, which gives each unit an *index*
/// in its group. In address order that is its rank in the group's layout. Otherwise one permutation takes
/// the index to a rank, and so to a block, and another scatters the block's units.
class FirstContents {
 public:
  FirstContents(const Setup& setup, const std::function<PlaneId(Lpn page)>& home_of,
                const PolicyRow<VictimPolicy>& victim_policy);

  bool holds(Lpn lpn) const { return lpn < setup_.prefill_units || (lpn >= setup_.host_units && units_); }
  Ppn locate(Lpn lpn) const;
  /// Parts of that, which take less working out.
  GroupId group_of(Lpn lpn) const { return home(unit_of(lpn)).group; }
  BlockPlace block_of(Lpn lpn) const;
  /// The unit that was valid there, if any. The offset must be among those written.
  std::optional<Lpn> owner(GroupId group, std::uint32_t block, std::uint32_t offset) const;
  /// Where in its block a unit would be, had the drive been filled in address order.
  std::uint32_t filled_offset(Lpn lpn) const {
    return setup_.offset_of_data(by_data_units_.divide(home(lpn).index).remainder);
  }

  const Layout& layout(GroupId group) const { return *layouts_[group]; }
  std::uint64_t units() const { return units_; }

 private:
  struct Home {
    GroupId group;
    std::uint64_t index;
  };
  struct Turn {
    GroupId group;
    std::uint32_t number;  // Among the group's turns in a round.
  };

  /// The map's units follow the prefilled ones.
  std::uint64_t unit_of(Lpn lpn) const {
    return lpn < setup_.host_units ? lpn : lpn - setup_.host_units + setup_.prefill_units;
  }
  Home home(std::uint64_t unit) const;
  std::uint64_t unit_at(const Home& home) const;
  std::vector<std::uint64_t> units_by_group() const;
  Layout filled_layout(std::uint64_t units) const;
  Permutation ranks(GroupId group) const { return {layout(group).units(), key_ + group}; }
  Permutation offsets(BlockId block, std::uint32_t written) const { return {written, ~key_ + block}; }

  const Setup& setup_;
  std::uint64_t units_;
  std::uint64_t key_;
  Divisor by_data_units_, by_group_size_;
  std::vector<Turn> round_;
  std::vector<std::uint32_t> turns_;  // Group by group: their places in the round.
  std::map<std::pair<std::uint32_t, std::uint64_t>, Layout> by_moment_and_units_;
  std::vector<const Layout*> layouts_;
};

}  // namespace nandscope::ftl
