#pragma once

#include <array>
#include <deque>

#include "ftl/space/victim_policy.h"
#include "hw/base/random.h"

namespace nandscope::ftl {

/// One group under uniform random writes, run with the real victim policy until it has forgotten its start.
/// All valid units are then alike, so it keeps only each block's count of them, which makes it quick.
class SteadyModel {
 public:
  struct Size {
    std::uint32_t blocks, block_units, program_units;
    std::uint64_t valid_units;
    std::uint64_t collect_at;
  };
  struct Block {
    std::uint32_t written = 0;
    std::uint32_t valid = 0;
    std::uint64_t filled_at = 0;
  };
  struct State {
    std::vector<Block> full;    ///< Oldest first.
    std::array<Block, 2> open;  ///< Of the host and of collection; nothing is written in one that is absent.
    std::uint64_t clock;
  };

  /// The policy is told of the blocks as if they had the size that `setup` gives them.
  SteadyModel(const Setup& setup, std::unique_ptr<VictimPolicy> policy, const Size& size);

  /// Overwrites a block or two.
  void run_on() { run(size_.block_units + random_.below(size_.block_units)); }
  State state() const;

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  bool full(const Block& block) const { return block.written == size_.block_units; }
  bool gainful(std::uint32_t valid) const { return valid + size_.program_units <= size_.block_units; }
  Candidate candidate(std::uint32_t block) const;
  void run(std::uint64_t units);
  void append(std::uint32_t& open, std::uint64_t units, bool valid);
  void pad(std::uint32_t& open, std::uint64_t after);
  void set_valid(std::uint32_t block, std::uint32_t valid);
  void invalidate_one();
  void collect();

  const Setup& setup_;
  Size size_;
  std::unique_ptr<VictimPolicy> policy_;
  Random random_;
  std::vector<Block> blocks_;
  std::vector<std::uint64_t> sums_;  // A binary tree over the blocks: the valid units under each node.
  std::deque<std::uint32_t> free_;
  std::array<std::uint32_t, 2> open_{none, none};
  std::uint64_t gainful_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace nandscope::ftl
