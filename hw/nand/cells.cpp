#include "hw/nand/cells.h"

#include <algorithm>
#include <utility>

#include "hw/base/random.h"

namespace nandscope::hw {

Cells::Cells(const Config& config, DieId die)
    : config_(config),
      die_(die),
      planes_(config.geometry.planes),
      pages_(config.geometry.pages),
      inverted_tags_(page_index({0, config.geometry.blocks, 0})),
      steps_(config.nand.ispp.enabled ? inverted_tags_.size() : 0),
      next_page_(block_index({0, config.geometry.blocks, 0})) {}

Cells::Refusal Cells::program(Row row, Tag tag, IsppStep step) {
  std::uint32_t& next_page = next_page_[block_index(row)];
  if (row.page < next_page) return this->tag(row) == erased_tag ? Refusal::out_of_order : Refusal::not_erased;
  next_page = row.page + 1;
  inverted_tags_[page_index(row)] = ~tag;
  if (steps_.size()) steps_[page_index(row)] = step;
  return Refusal::none;
}

void Cells::erase(std::uint32_t plane, std::uint32_t block) {
  const Row first{plane, block, 0};
  std::fill_n(&inverted_tags_[page_index(first)], std::exchange(next_page_[block_index(first)], 0),
              ~erased_tag);
}

std::vector<std::uint32_t> Cells::factory_bad_blocks(std::uint32_t plane) const {
  const std::uint32_t blocks = config_.geometry.blocks;
  auto wanted = static_cast<std::uint32_t>(config_.nand.bad_blocks * blocks);
  Random random(~config_.nand.seed, std::uint64_t{die_} * planes_ + plane);
  std::vector<std::uint32_t> bad;
  for (std::uint32_t block = 0; wanted > 0; ++block) {
    if (random.below(blocks - block) >= wanted) continue;
    bad.push_back(block);
    --wanted;
  }
  return bad;
}

}  // namespace nandscope::hw
