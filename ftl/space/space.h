#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ftl/collection/victim_policy.h"
#include "ftl/core/context.h"
#include "hw/base/zeroed_table.h"

namespace nandscope::ftl {

struct Block {
  enum class State : std::uint8_t {
    free,
    open,
    closed,     ///< It takes no more pages, but programs are in flight.
    candidate,  ///< Collection may take it.
    victim,
    bad,
  };

  State state;
  bool placed;  ///< Filled in no simulated time, with pages that count as already on the drive.
  std::uint32_t valid;
  std::uint32_t readers;   ///< Reads that wait for it or are in flight. Its erase follows them.
  std::uint32_t programs;  ///< In flight.
  std::uint32_t erases;
  std::uint64_t filled_at;
};

/// The life of every block: free, open, full, collected, and free again or retired.
class Space {
 public:
  Space(Context& context, PolicyRow<VictimPolicy> victim_policy);

  /// Planes where collection or a writer that was held up may now have something to do.
  Worklist<PlaneId> changed;

  const Block& block(BlockId id) const { return blocks_[id]; }
  std::uint32_t free_blocks(PlaneId plane) const { return planes_[plane].free_blocks; }
  std::uint32_t good_blocks(PlaneId plane) const { return planes_[plane].good_blocks; }
  bool low(PlaneId plane) const { return free_blocks(plane) <= context_.collect_at; }
  /// Whether the plane is collecting and has no time to lose.
  bool pressed(PlaneId plane) const { return planes_[plane].collecting && low(plane); }

  /// Whether a stream other than collection may take a page, which must leave the reserve whole.
  bool has_room(PlaneId plane, Stream stream) const {
    return free_blocks(plane) >= context_.reserve_blocks + (next_page(plane, stream) == 0);
  }
  /// The number in its block of the page that take() gives next.
  std::uint32_t next_page(PlaneId plane, Stream stream) const {
    return planes_[plane].open[index(stream)].page;
  }

  /// The next page of the stream's open block. Call programmed() when it has been written.
  Place take(PlaneId plane, Stream stream) {
    Plane& state = planes_[plane];
    OpenBlock& open = state.open[index(stream)];
    if (open.page == 0) open.block = open_block(plane, stream);
    const Place at = context_.place(plane, open.block, open.page);
    ++blocks_[at.id].programs;
    ++state.clock;
    if (++open.page == context_.geometry.pages) close(plane, stream);
    return at;
  }
  void programmed(const Place& at) {
    Block& block = blocks_[at.id];
    if (--block.programs == 0 && block.state != Block::State::open) settle(at);
  }
  /// Gives up the rest of the stream's open block.
  void close(PlaneId plane, Stream stream);
  /// Ages the plane's blocks, as though so many pages had been written to it in all.
  void set_clock(PlaneId plane, std::uint64_t clock) { planes_[plane].clock = clock; }

  void validate(const Place& at) { ++blocks_[at.id].valid; }
  void invalidate(const Place& at) {
    Block& block = blocks_[at.id];
    --block.valid;
    if (block.state != Block::State::candidate) return;
    Plane& state = planes_[at.plane];
    state.gainful += block.valid + context_.word_line == context_.geometry.pages;
    if (state.policy) state.policy->update(candidate(at));
  }

  void begin_read(const Place& at) { ++blocks_[at.id].readers; }
  void end_read(const Place& at) {
    Block& block = blocks_[at.id];
    if (--block.readers == 0 && block.state == Block::State::victim) changed.add(at.plane);
  }

  // Each of these may give a victim. The plane then counts as collecting until end_collection().
  /// The policy's choice, unless no block would free anything.
  std::optional<Place> take_victim(PlaneId plane);
  /// This block, if it is full.
  std::optional<Place> take_block(PlaneId plane, std::uint32_t block);
  /// The least worn full block, if it has had at most so many erases.
  std::optional<Place> take_least_worn(PlaneId plane, std::uint32_t erases);
  /// A retired block that may still hold data.
  std::optional<Place> take_retired(PlaneId plane);
  void end_collection(PlaneId plane);

  void erased(const Place& at);
  /// After a failed program or erase. False if the block was retired already.
  bool retire(const Place& at);

  Census census() const;

 private:
  struct OpenBlock {
    std::uint32_t block = 0;
    std::uint32_t page = 0;  // 0 while there is no open block.
  };

  using Erased = std::pair<std::uint64_t, std::uint32_t>;  // A rank, and a block.

  struct alignas(64) Plane {
    std::array<OpenBlock, 4> open;
    std::uint32_t free_blocks = 0;
    std::uint32_t gainful = 0;  // Candidates whose collection would free something.
    bool collecting = false;
    std::uint64_t clock = 0;
    std::unique_ptr<VictimPolicy> policy;

    std::uint32_t good_blocks = 0;
    std::uint32_t first_unused = 0;
    std::uint32_t least_erases = 0;          // No candidate has had fewer.
    std::vector<std::uint32_t> factory_bad;  // Those not below first_unused, descending.
    std::vector<std::uint32_t> retired;      // Not yet emptied.
    std::vector<Erased> erased;              // Descending: the last is opened next.
  };

  std::size_t index(Stream stream) const {
    return stream == Stream::collection && !context_.config.gc_own_block ? 0
                                                                         : static_cast<std::size_t>(stream);
  }
  Candidate candidate(const Place& at) const {
    const Block& block = blocks_[at.id];
    return {at.block, block.valid, block.erases, block.filled_at};
  }
  std::vector<Candidate> candidates(PlaneId plane) const;
  std::uint32_t open_block(PlaneId plane, Stream stream);
  void settle(const Place& at);
  Place seize(PlaneId plane, std::uint32_t block);

  Context& context_;
  PolicyRow<VictimPolicy> victim_policy_;
  ZeroedTable<Block> blocks_;
  std::vector<Plane> planes_;
  std::uint64_t erases_ = 0;
  std::uint64_t factory_bad_blocks_ = 0;
  std::uint64_t retired_blocks_ = 0;
};

}  // namespace nandscope::ftl
