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

Cells::Cells(const Config& config, DieId die, CellStore& store)
    : store_(store),
      planes_in_drive_(config.geometry.total_planes()),
      first_plane_(std::size_t{die} * config.geometry.planes),
      pages_(config.geometry.pages) {
  for (std::uint32_t plane = 0; plane < config.geometry.planes; ++plane) {
    factory_bad_.push_back(draw_bad_blocks(config, first_plane_ + plane));
  }
}

Cells::Refusal Cells::program(Row row, Tag tag, IsppStep step) {
  std::uint32_t& next_page = store_.next_page[block_index(row)];
  if (row.page < next_page) return this->tag(row) == erased_tag ? Refusal::out_of_order : Refusal::not_erased;
  next_page = row.page + 1;
  store_.inverted_tags[page_index(row)] = ~tag;
  if (store_.steps.size()) store_.steps[page_index(row)] = step;
  return Refusal::none;
}

void Cells::erase(std::uint32_t plane, std::uint32_t block) {
  const Row first{plane, block, 0};
  std::fill_n(&store_.inverted_tags[page_index(first)],
              std::exchange(store_.next_page[block_index(first)], 0), ~erased_tag);
}

bool Cells::factory_bad(Row row) const {
  return std::binary_search(factory_bad_[row.plane].begin(), factory_bad_[row.plane].end(), row.block);
}

}  // namespace nandscope::hw
