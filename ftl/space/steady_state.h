#pragma once

#include <array>
#include <deque>

#include "ftl/collection/victim_policy.h"
#include "hw/base/random.h"

namespace nandscope::ftl {

/// One plane under uniform random writes, run with the real victim policy until it has forgotten its start.
/// All valid pages are then alike, so it keeps only each block's count of them, which makes it quick.
class SteadyPlane {
 public:
  struct Block {
    std::uint32_t written = 0;
    std::uint32_t valid = 0;
    std::uint64_t filled_at = 0;
  };

  SteadyPlane(const Setup& setup, std::unique_ptr<VictimPolicy> policy, std::uint64_t valid_pages);

  /// Overwrites about so many pages.
  void run(std::uint64_t pages);

  /// Oldest first.
  std::vector<Block> full_blocks() const;
  /// The open block of the host or of collection; nothing is written in it if there is none.
  Block open_block(bool of_collection) const;
  std::uint64_t clock() const { return clock_; }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  bool full(const Block& block) const { return block.written == setup_.geometry.pages; }
  Candidate candidate(std::uint32_t block) const {
    return {block, blocks_[block].valid, 0, blocks_[block].filled_at};
  }
  void append(std::uint32_t& open, std::uint32_t pages, bool valid);
  void set_valid(std::uint32_t block, std::uint32_t valid);
  void invalidate_one();
  void collect();

  const Setup& setup_;
  std::unique_ptr<VictimPolicy> policy_;
  Random random_;
  std::vector<Block> blocks_;
  std::vector<std::uint64_t> sums_;  // A binary tree over the blocks: the valid pages under each node.
  std::deque<std::uint32_t> free_;
  std::array<std::uint32_t, 2> open_{none, none};
  std::uint64_t gainful_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace nandscope::ftl
