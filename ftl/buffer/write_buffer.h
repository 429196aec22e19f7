#pragma once

#include <list>
#include <unordered_map>

#include "ftl/buffer/byte_ranges.h"
#include "ftl/mapping/page_store.h"

namespace nandscope::ftl {

/// A write-back cache of whole frames in front of the page store. A write is done once it has a frame, and
/// the frame is free again once its data is in flash. When more than three quarters of the frames are dirty,
/// the least recently written go out until half are, in one batch that can fill planes and word lines.
class WriteBuffer final : JobClient {
 public:
  WriteBuffer(Context& context, PageStore& store);

  void read(Job& job);
  void write(Job& job);
  /// Forgets what is buffered of a page that is being trimmed.
  void discard(Lpn lpn);
  /// The job is done once every earlier write is in flash.
  void flush(Job& job);

  void describe_waits(std::vector<std::string>& lines) const;

 private:
  struct Page {
    enum class State : std::uint8_t { clean, without_frame, dirty };
    State state = State::clean;
    hw::Tag tag = 0;  // With every write so far.
    Edit unsent;
    ByteRanges written;
    std::uint32_t programs = 0;  // In flight.
    std::uint64_t epoch = 0;
    JobList waiting;  // For its frame.
    std::list<Lpn>::iterator position;
  };

  /// The writes between two flushes.
  struct Epoch {
    std::uint64_t pages = 0;  // Not yet in flash.
    Job* flush = nullptr;
  };

  void on_done(Job& job) override;
  void balance();
  void send(Lpn lpn);
  void answer(Page& page);
  void leave_epoch(std::uint64_t epoch);
  void finish_flushes();
  std::uint64_t current_epoch() const { return first_epoch_ + epochs_.size() - 1; }

  Context& context_;
  PageStore& store_;
  std::uint64_t frames_;
  std::uint64_t free_frames_;
  std::unordered_map<std::uint64_t, Page> pages_;
  std::list<Lpn> dirty_;  // Least recently written first.
  std::list<Lpn> without_frame_;
  std::deque<Epoch> epochs_{1};
  std::uint64_t first_epoch_ = 0;
};

}  // namespace nandscope::ftl
