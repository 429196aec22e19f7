#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "ftl/buffer/byte_ranges.h"
#include "ftl/mapping/page_store.h"

namespace nandscope::ftl {

/// A write-back cache in front of the page store, with a frame for each mapping unit. A write is done once it
/// has a frame, and the frame is free again once its data is in flash. When more than three quarters of the
/// frames are dirty, the least recently written go out until half are. If it is `eager`, which suits flash
/// that takes units in any order, a frame also goes out as soon as it is whole and no earlier copy is on its
/// way to flash.
class WriteBuffer final : JobClient {
 public:
  WriteBuffer(Context& context, PageStore& store, bool eager);

  void read(Job& job);
  /// Call balance() after a request's last unit of each mapping unit.
  void write(Job& job, std::uint32_t unit);
  void balance();
  /// Forgets what is buffered of these whole mapping units, which are being trimmed.
  void discard(Lpn first, Lpn end);
  /// The job is done once every earlier write is in flash.
  void flush(Job& job);

  bool flushing() const { return epochs_.size() > 1; }
  /// Whether writes wait for frames.
  bool full() const { return !without_frame_.empty(); }

  void describe_waits(std::vector<std::string>& lines) const;

 private:
  struct Unit {
    bool known = false;
    hw::Tag tag = 0;  // With every write so far.
    Edit unsent;
  };

  struct Entry : ListHook {
    enum class State : std::uint8_t { clean, without_frame, dirty };
    State state = State::clean;
    Frontier frontier = Frontier::host;
    std::uint32_t programs = 0;      // Units in flight.
    std::uint32_t unsent_bytes = 0;  // Of the host's, but no more than it can hold.
    std::uint64_t number = 0;
    std::uint64_t epoch = 0;
    absl::InlinedVector<Unit, 1> units;
    ByteRanges written;
    absl::InlinedVector<JobUnit, 1> waiting;  // For its frame.
  };

  /// Neighbours get neighbouring slots, so that a run misses the processor's cache once. Abseil takes the
  /// slot from the bits above the lowest seven, and tells keys apart by those seven.
  struct Hash {
    std::size_t operator()(std::uint64_t number) const { return scramble(number / 4) + number % 4 * 129; }
  };
  using Entries = absl::flat_hash_map<std::uint64_t, Entry*, Hash>;

  /// The writes between two flushes.
  struct Epoch {
    std::uint64_t units = 0;  // Not yet in flash.
    Job* flush = nullptr;
  };

  void read_unit(Job& job);
  void on_done(const Job& job, std::uint32_t unit) override;
  bool goes_at_once(const Entry& entry) const;
  void send(Entry& entry);
  bool extend_open_write(const Entry& entry, std::uint32_t host_bytes);
  void discard(Entries::iterator listed);
  void answer(Entry& entry);
  void finish(JobUnit waiter) const;
  void forget_if_done(Entries::iterator listed);
  void leave_epoch(std::uint64_t epoch, std::uint32_t units);
  std::uint64_t current_epoch() const { return first_epoch_ + epochs_.size() - 1; }

  Context& context_;
  PageStore& store_;
  bool eager_;
  Divisor by_entry_;
  std::uint32_t entry_bytes_;
  std::uint64_t frames_;
  std::uint64_t free_frames_;
  Pool<Entry> pool_;
  Entries entries_;
  List<Entry> dirty_;  // Least recently written first.
  List<Entry> without_frame_;
  Entry* newest_ = nullptr;  // Written since the last balance().
  std::deque<Epoch> epochs_{1};
  std::uint64_t first_epoch_ = 0;
  double collection_share_ = 0;  // Of the time that the latest frame took to come free.
};

}  // namespace nandscope::ftl
