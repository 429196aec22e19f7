#include "ftl/space/steady_model.h"

#include <algorithm>
#include <utility>

namespace nandscope::ftl {

SteadyModel::SteadyModel(const Setup& setup, std::unique_ptr<VictimPolicy> policy, const Size& size)
    : setup_(setup),
      size_(size),
      policy_(std::move(policy)),
      random_(setup.config.seed, 1),
      blocks_(size.blocks),
      sums_(2 * blocks_.size()) {
  for (std::uint32_t block = 0; block < size.blocks; ++block) free_.push_back(block);
  append(open_[0], size.valid_units, true);
  pad(open_[0], size.valid_units);

  // Use up the free blocks, then write until under 1% of the units date from before that.
  run(std::uint64_t{size.blocks} * size.block_units + 4 * size.valid_units);
}

Candidate SteadyModel::candidate(std::uint32_t block) const {
  const auto valid = setup_.block_units - setup_.data_units +
                     std::uint64_t{blocks_[block].valid} * setup_.data_units / size_.block_units;
  // What is gainful here must seem so at the real size too.
  const std::uint64_t most = setup_.block_units - (gainful(blocks_[block].valid) ? setup_.program_units : 0);
  return {block, static_cast<std::uint32_t>(std::min(valid, most)), 0, blocks_[block].filled_at, block};
}

void SteadyModel::append(std::uint32_t& open, std::uint64_t units, bool valid) {
  while (units) {
    if (open == none) {
      open = free_.front();
      free_.pop_front();
    }
    Block& block = blocks_[open];
    const std::uint32_t count = std::min<std::uint64_t>(units, size_.block_units - block.written);
    units -= count;
    clock_ += count;
    block.written += count;
    if (valid) set_valid(open, block.valid + count);
    if (!full(block)) continue;
    block.filled_at = clock_;
    gainful_ += gainful(block.valid);
    policy_->add(candidate(open));
    open = none;
  }
}

void SteadyModel::pad(std::uint32_t& open, std::uint64_t after) {
  append(open, (size_.program_units - after % size_.program_units) % size_.program_units, false);
}

void SteadyModel::set_valid(std::uint32_t block, std::uint32_t valid) {
  const std::uint64_t change = std::uint64_t{valid} - std::exchange(blocks_[block].valid, valid);
  for (std::size_t node = blocks_.size() + block; node; node /= 2) sums_[node] += change;
}

void SteadyModel::invalidate_one() {
  std::size_t node = 1;
  for (std::uint64_t unit = random_.below(sums_[1]); node < blocks_.size();) {
    const bool right = unit >= sums_[2 * node];
    unit -= right ? sums_[2 * node] : 0;
    node = 2 * node + right;
  }
  const auto number = static_cast<std::uint32_t>(node - blocks_.size());
  const Block& block = blocks_[number];
  set_valid(number, block.valid - 1);
  if (!full(block)) return;
  gainful_ += block.valid + size_.program_units == size_.block_units;
  policy_->update(candidate(number));
}

void SteadyModel::collect() {
  const std::uint32_t victim = policy_->choose(clock_);
  const std::uint32_t valid = blocks_.at(victim).valid;
  policy_->remove(candidate(victim));
  gainful_ -= gainful(valid);
  std::uint32_t& open = open_[setup_.config.gc_own_block];
  append(open, valid, true);
  pad(open, valid);
  set_valid(victim, 0);
  blocks_[victim] = {};
  free_.push_back(victim);
}

void SteadyModel::run(std::uint64_t units) {
  for (std::uint64_t written = 0; written < units; written += size_.program_units) {
    append(open_[0], size_.program_units, true);
    for (std::uint32_t unit = 0; unit < size_.program_units; ++unit) invalidate_one();
    while (free_.size() <= size_.collect_at && gainful_) collect();
  }
}

SteadyModel::State SteadyModel::state() const {
  State found{{}, {}, clock_};
  std::copy_if(blocks_.begin(), blocks_.end(), std::back_inserter(found.full),
               [this](const Block& block) { return full(block); });
  std::sort(found.full.begin(), found.full.end(),
            [](const Block& a, const Block& b) { return a.filled_at < b.filled_at; });
  for (std::size_t frontier = 0; frontier < open_.size(); ++frontier) {
    if (open_[frontier] != none) found.open[frontier] = blocks_[open_[frontier]];
  }
  return found;
}

}  // namespace nandscope::ftl
