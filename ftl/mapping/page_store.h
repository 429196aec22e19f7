#pragma once

#include <absl/container/flat_hash_map.h>

#include "ftl/allocation/binder.h"
#include "ftl/mapping/map_cache.h"
#include "ftl/mapping/page_map.h"

namespace nandscope::ftl {

/// Reads, writes and trims logical units in flash. Jobs for one unit take effect in the order submitted: a
/// write locks its unit until it is done, and a read needs no lock once it has found its page.
class PageStore {
 public:
  PageStore(Context& context, Space& space, PageMap& map, Binder& binder, Dispatcher& dispatcher,
            Packer& packer);

  /// Null if the whole map is in RAM.
  MapCache* map_cache() { return map_cache_.get(); }

  /// The job's client hears of its end, perhaps within this call.
  void submit(Job& job);
  /// Trims a unit at once, unless earlier jobs hold it.
  bool try_trim(Lpn lpn);
  /// What a unit holds once the jobs submitted, none of which changes it, are done. It takes no simulated
  /// time, so it serves checking alone.
  hw::Tag peek(Lpn lpn) const;

  /// Goes on with a job whose part of the map has arrived.
  void resume(Job& job);
  void on_read(Job& job);
  void on_programmed(Job& job);
  /// Goes on with what waited for room in a group, there or elsewhere.
  void review(GroupId group);

  /// Whether anything but buffered writes waits for a locked unit.
  bool holds_up_others() const { return held_up_ > 0; }
  std::size_t jobs_behind_locks() const;

  void describe_waits(std::vector<std::string>& lines) const;

 private:
  // Each of these returns whether the job still needs its unit locked.
  bool start(Job& job);
  bool access(Job& job);
  bool read_flash(Job& job, const PageMap::Source& source);

  bool ride_last_read(Job& job);
  void program(Job& job, hw::Tag old);
  void drop(Lpn lpn);
  void release(Lpn lpn);

  Context& context_;
  Space& space_;
  PageMap& map_;
  Binder& binder_;
  Dispatcher& dispatcher_;
  Packer& packer_;
  std::unique_ptr<MapCache> map_cache_;
  absl::flat_hash_map<std::uint64_t, JobList> behind_lock_;
  std::vector<JobList> unplaced_;  // By group: first touches that wait for collection to make room.
  std::uint64_t held_up_ = 0;
  Job* last_read_ = nullptr;
  Job* last_rider_ = nullptr;
  std::uint64_t sent_before_last_read_ = 0;
};

}  // namespace nandscope::ftl
