#include "ftl/space/steady_state.h"

#include <algorithm>
#include <utility>

namespace nandscope::ftl {

SteadyPlane::SteadyPlane(const Setup& setup, std::unique_ptr<VictimPolicy> policy, std::uint64_t valid_pages)
    : setup_(setup),
      policy_(std::move(policy)),
      random_(setup.config.seed, 1),
      blocks_(setup.good_blocks),
      sums_(2 * blocks_.size()) {
  for (std::uint32_t block = 0; block < setup.good_blocks; ++block) free_.push_back(block);
  for (std::uint64_t page = 0; page < valid_pages; ++page) append(open_[0], 1, true);
  append(open_[0], (setup.word_line - valid_pages % setup.word_line) % setup.word_line, false);

  // Use up the free blocks, then write until under 1% of the pages date from before that.
  run(std::uint64_t{setup.good_blocks} * setup.geometry.pages + 4 * valid_pages);
}

void SteadyPlane::append(std::uint32_t& open, std::uint32_t pages, bool valid) {
  while (pages) {
    if (open == none) {
      open = free_.front();
      free_.pop_front();
    }
    Block& block = blocks_[open];
    const std::uint32_t count = std::min(pages, setup_.geometry.pages - block.written);
    pages -= count;
    clock_ += count;
    block.written += count;
    if (valid) set_valid(open, block.valid + count);
    if (!full(block)) continue;
    block.filled_at = clock_;
    gainful_ += setup_.gainful(block.valid);
    policy_->add(candidate(open));
    open = none;
  }
}

void SteadyPlane::set_valid(std::uint32_t block, std::uint32_t valid) {
  const std::uint64_t change = std::uint64_t{valid} - std::exchange(blocks_[block].valid, valid);
  for (std::size_t node = blocks_.size() + block; node; node /= 2) sums_[node] += change;
}

void SteadyPlane::invalidate_one() {
  std::size_t node = 1;
  for (std::uint64_t page = random_.below(sums_[1]); node < blocks_.size();) {
    const bool right = page >= sums_[2 * node];
    page -= right ? sums_[2 * node] : 0;
    node = 2 * node + right;
  }
  const auto number = static_cast<std::uint32_t>(node - blocks_.size());
  const Block& block = blocks_[number];
  set_valid(number, block.valid - 1);
  if (!full(block)) return;
  gainful_ += block.valid + setup_.word_line == setup_.geometry.pages;
  policy_->update(candidate(number));
}

void SteadyPlane::collect() {
  const std::uint32_t victim = policy_->choose(clock_);
  const std::uint32_t valid = blocks_.at(victim).valid;
  policy_->remove(candidate(victim));
  gainful_ -= setup_.gainful(valid);
  std::uint32_t& open = open_[setup_.config.gc_own_block];
  append(open, valid, true);
  append(open, (setup_.word_line - valid % setup_.word_line) % setup_.word_line, false);
  set_valid(victim, 0);
  blocks_[victim] = {};
  free_.push_back(victim);
}

void SteadyPlane::run(std::uint64_t pages) {
  for (std::uint64_t written = 0; written < pages; written += setup_.word_line) {
    append(open_[0], setup_.word_line, true);
    for (std::uint32_t page = 0; page < setup_.word_line; ++page) invalidate_one();
    while (free_.size() <= setup_.collect_at && gainful_) collect();
  }
}

std::vector<SteadyPlane::Block> SteadyPlane::full_blocks() const {
  std::vector<Block> found;
  std::copy_if(blocks_.begin(), blocks_.end(), std::back_inserter(found),
               [this](const Block& block) { return full(block); });
  std::sort(found.begin(), found.end(),
            [](const Block& a, const Block& b) { return a.filled_at < b.filled_at; });
  return found;
}

SteadyPlane::Block SteadyPlane::open_block(bool of_collection) const {
  return open_[of_collection] == none ? Block{} : blocks_[open_[of_collection]];
}

}  // namespace nandscope::ftl
