#pragma once

#include <absl/container/flat_hash_map.h>

#include "ftl/allocation/binder.h"
#include "ftl/mapping/map_cache.h"
#include "ftl/mapping/page_map.h"

namespace nandscope::ftl {

/// Reads, writes and trims logical units in flash. Jobs for one unit take effect in the order submitted: a
/// write locks its unit until it is done, and a read needs no lock once it has found its page.
class PageStore final : JobOwner {
 public:
  PageStore(Context& context, Space& space, PageMap& map, Binder& binder, Dispatcher& dispatcher,
            Packer& packer);

  /// Null if the whole map is in RAM.
  MapCache* map_cache() { return map_cache_.get(); }

  /// The job's client hears of its end, perhaps within this call. Only a read may have several units.
  void submit(Job& job);
  /// The latest write, if it has no group yet and may take in more units.
  Job* open_write() const { return takes_runs_ ? binder_.newest() : nullptr; }
  /// Submits a whole write of the unit after that job's last as a part of it, if they can be treated alike.
  bool extend(Job& write, hw::Tag tag) {
    const Lpn lpn = write.lpn_of(write.units);
    if (context_.rest_of_run(lpn) == context_.run_units || !write.whole || write.collection ||
        map_.locked(lpn) || map_.group_of(lpn) != write.old_group) {
      return false;
    }
    map_.lock(lpn);
    write.tags[write.units] = tag;
    write.open_units = ++write.units;
    return true;
  }
  /// Trims a unit at once, unless earlier jobs hold it.
  bool try_trim(Lpn lpn);
  /// What a unit holds once the jobs submitted, none of which changes it, are done. It takes no simulated
  /// time, so it serves checking alone.
  hw::Tag peek(Lpn lpn) const;

  /// Goes on with a job whose part of the map has arrived.
  void resume(Job& job);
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

  bool share_last_read(Job& job);
  void on_flash_done(Job& job) override;
  void on_encoded(Job& job) override { binder_.submit(job); }
  void program(Job& job, hw::Tag old);
  void commit(Job& write);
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
  bool takes_runs_;
  Job* last_read_ = nullptr;
  Job* last_in_page_ = nullptr;
  std::uint64_t sent_before_last_read_ = 0;
};

}  // namespace nandscope::ftl
