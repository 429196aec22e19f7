#include "hw/nand/cells.h"

#include <algorithm>
#include <utility>

#include "hw/base/random.h"

namespace nandscope::hw {

namespace {

std::vector<std::uint32_t> draw_bad_blocks(const Config& config, std::uint64_t plane_in_drive) {
  Random random(~config.nand.seed, plane_in_drive);
  std::vector<std::uint32_t> bad;
  for (std::uint32_t block = 0, wanted = factory_bad_blocks_per_plane(config); wanted > 0; ++block) {
    if (random.below(config.geometry.blocks - block) >= wanted) continue;
    bad.push_back(block);
    --wanted;
  }
  return bad;
}

}  // namespace

Cells::Cells(const Config& config, DieId die)
    : planes_(config.geometry.planes),
      pages_(config.geometry.pages),
      inverted_tags_(page_index({0, config.geometry.blocks, 0})),
      steps_(config.nand.ispp.enabled ? inverted_tags_.size() : 0),
      next_page_(block_index({0, config.geometry.blocks, 0})) {
  for (std::uint32_t plane = 0; plane < planes_; ++plane) {
    factory_bad_.push_back(draw_bad_blocks(config, std::uint64_t{die} * planes_ + plane));
  }
}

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

bool Cells::factory_bad(Row row) const {
  return std::binary_search(factory_bad_[row.plane].begin(), factory_bad_[row.plane].end(), row.block);
}

}  // namespace nandscope::hw
