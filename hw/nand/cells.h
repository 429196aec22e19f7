#pragma once

#include "hw/base/prefetch.h"
#include "hw/base/zeroed_table.h"
#include "hw/nand/command.h"

namespace nandscope::hw {

inline std::uint32_t factory_bad_blocks_per_plane(const Config& config) {
  return static_cast<std::uint32_t>(config.nand.bad_blocks * config.geometry.blocks);
}

/// The memory behind the cells of all dies. Blocks of equal number are neighbours, so a lightly used drive
/// touches little of it.
struct CellStore {
  explicit CellStore(const Config& config)
      : inverted_tags(config.geometry.total_pages()),
        steps(config.nand.ispp.enabled ? inverted_tags.size() : 0),
        next_page(config.geometry.total_blocks()) {}

  ZeroedTable<Tag> inverted_tags;  ///< So that untouched pages read as erased.
  ZeroedTable<IsppStep> steps;
  ZeroedTable<std::uint32_t> next_page;
};

/// What a die's array holds. An FTL may use it directly to set up a drive in no simulated time.
class Cells {
 public:
  enum class Refusal : std::uint8_t { none, not_erased, out_of_order };

  Cells(const Config& config, DieId die, CellStore& store);

  Tag tag(Row row) const { return ~store_.inverted_tags[page_index(row)]; }
  void prefetch(Row row) const { nandscope::prefetch(&store_.inverted_tags[page_index(row)]); }
  /// The step that the page was programmed with.
  IsppStep step(Row row) const {
    return store_.steps.size() ? store_.steps[page_index(row)] : IsppStep::medium;
  }

  /// Pages of a block go in ascending order, once between erases. A refused page is left as it was.
  Refusal program(Row row, Tag tag, IsppStep step = IsppStep::medium);
  void erase(std::uint32_t plane, std::uint32_t block);

  /// The factory's bad-block marks of one plane, ascending.
  const std::vector<std::uint32_t>& factory_bad_blocks(std::uint32_t plane) const {
    return factory_bad_[plane];
  }
  bool factory_bad(Row row) const;

 private:
  std::size_t block_index(Row row) const { return row.block * planes_in_drive_ + first_plane_ + row.plane; }
  std::size_t page_index(Row row) const { return block_index(row) * pages_ + row.page; }

  CellStore& store_;
  std::size_t planes_in_drive_, first_plane_, pages_;
  std::vector<std::vector<std::uint32_t>> factory_bad_;
};

}  // namespace nandscope::hw
