#pragma once

#include "ftl/mapping/page_map.h"
#include "ftl/scheduling/dispatcher.h"

namespace nandscope::ftl {

class MapCache;

/// Empties one victim at a time in each plane, a word line at a time, and erases it. Pages stay in their
/// plane. A move takes no lock: if the host has replaced the page meanwhile, the copy is simply invalid.
class Collector {
 public:
  /// `map_cache` may be null. With `twins`, a die's planes collect their blocks of one number together.
  Collector(Context& context, Space& space, PageMap& map, Dispatcher& dispatcher, MapCache* map_cache,
            bool twins);

  /// Starts or continues the plane's collection, if there is cause.
  void review(PlaneId plane);
  /// Whether the host has been quiet for long enough to collect ahead of need.
  void set_idle(bool idle);

  // The steps of a move, and the erase.
  void on_read(Job& job);
  void on_encoded(Job& job);
  void on_programmed(Job& job);
  void on_erased(Job& job);

 private:
  enum class Cause : std::uint8_t { none, need, retirement, wear, idleness };

  struct Plane {
    Cause cause = Cause::none;
    Place cursor;               // The victim's next page to look at.
    std::uint32_t reading = 0;  // Moves that are not ready to be programmed.
    std::uint32_t jobs = 0;
    JobList ready;
    /// Of the latest victim taken from need, until wear has been compared with it.
    std::uint32_t last_erases = 0;
  };

  bool begin(PlaneId plane);
  bool begin_twins(PlaneId plane);
  bool start(PlaneId plane, Cause cause, const std::optional<Place>& victim);
  void advance(Plane& state);
  void end(Plane& state);

  /// Calls `visit` with each other plane of the die.
  template <class Visit>
  void for_siblings(PlaneId plane, Visit visit) const {
    for (std::uint32_t number = 0; number < context_.geometry.planes; ++number) {
      const PlaneId sibling = context_.plane_of(context_.die_of(plane), number);
      if (sibling != plane) visit(sibling);
    }
  }

  Context& context_;
  Space& space_;
  PageMap& map_;
  Dispatcher& dispatcher_;
  MapCache* map_cache_;
  bool twins_;
  std::vector<Plane> planes_;
  Worklist<PlaneId> awaiting_idleness_;
  bool idle_ = false;
};

}  // namespace nandscope::ftl
