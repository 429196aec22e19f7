#pragma once

#include <array>

#include "ftl/mapping/page_map.h"
#include "ftl/scheduling/dispatcher.h"

namespace nandscope::ftl {

class MapCache;

/// Empties one victim at a time in each group, and erases it. It reads the pages that have valid units, and
/// the packer writes those within the group. A move takes no lock: if the host has replaced the unit
/// meanwhile, the copy is simply invalid. A superblock is emptied only as fast as the host needs room. A
/// block of the SLC cache is folded in the same way.
class Collector final : JobOwner {
 public:
  /// `map_cache` may be null. With `twins`, a die's planes collect their blocks of one number together.
  Collector(Context& context, Space& space, PageMap& map, Dispatcher& dispatcher, Packer& packer,
            MapCache* map_cache, bool twins);

  /// Starts or continues the group's collection, if there is cause.
  void review(GroupId group);
  /// Whether the host has been quiet for long enough to collect ahead of need.
  void set_idle(bool idle);

 private:
  enum class Cause : std::uint8_t { none, need, retirement, wear, idleness, fold };

  struct Group {
    Cause cause = Cause::none;
    Place victim;
    std::uint32_t offset = 0;   // The victim's next unit to look at.
    std::uint32_t reading = 0;  // Moves that are not ready to be programmed.
    std::uint32_t moves = 0;
    std::uint32_t erasing = 0;  // Planes.
    /// Of the latest victim taken from need, until wear has been compared with it.
    std::uint32_t last_erases = 0;
    /// Of the units around `offset`, found together so that their cache misses overlap.
    std::array<Lpn, 16> owners;

    Stream stream() const { return cause == Cause::wear ? Stream::cold : Stream::collection; }
  };

  bool begin(GroupId group);
  bool begin_without_gain(GroupId group);
  bool begin_twins(PlaneId plane);
  bool start(Cause cause, const std::optional<Place>& victim);
  bool wants_idleness(GroupId group) const;
  bool may_go_on(const Group& state) const;
  void advance(Group& state);
  std::optional<Lpn> next_valid_unit(Group& state, Ppn ppn);
  void read_page(Group& state);
  void on_flash_done(Job& job) override;
  void on_encoded(Job& move) override;
  void on_programmed(Job& move);
  void erase(Group& state);
  void on_erased(Job& job);
  void end(Group& state);

  /// Calls `visit` with the group of each other plane of the die.
  template <class Visit>
  void for_siblings(PlaneId plane, Visit visit) const {
    for (std::uint32_t number = 0; number < context_.geometry.planes; ++number) {
      const PlaneId sibling = context_.plane_of(context_.die_of(plane), number);
      if (sibling != plane) visit(context_.group_of(sibling));
    }
  }

  Context& context_;
  Space& space_;
  PageMap& map_;
  Dispatcher& dispatcher_;
  Packer& packer_;
  MapCache* map_cache_;
  bool twins_;
  std::vector<Group> groups_;
  Worklist<GroupId> awaiting_idleness_;
  bool idle_ = false;
};

}  // namespace nandscope::ftl
