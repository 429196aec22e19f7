#pragma once

#include "hw/base/sparse_table.h"
#include "hw/nand/command.h"

namespace nandscope::hw {

inline std::uint32_t factory_bad_blocks_per_plane(const Config& config) {
  return static_cast<std::uint32_t>(config.nand.bad_blocks * config.geometry.blocks);
}

/// The memory behind the cells of all dies. Blocks of equal number are neighbours, so a lightly used drive
/// touches little of it. Each table holds differences from what a preset block would have.
struct CellStore {
  explicit CellStore(const Config& config)
      : tags(config.geometry.total_pages()),
        steps(config.nand.ispp.enabled ? tags.size() : 0),
        blocks(config.geometry.total_blocks()),
        preset_blocks(config.geometry.total_planes()) {}

  RunTable<Tag> tags;
  RunTable<std::uint8_t> steps;
  SparseTable<std::uint32_t> blocks;  ///< The next page, above a bit that is set if any has been programmed.
  std::vector<std::uint32_t> preset_blocks;  ///< By plane.
};

/// What a die's array holds. An FTL may use it directly to set up a drive in no simulated time. A *preset*
/// page holds a tag that follows from its address, so it takes no memory.
class Cells {
 public:
  enum class Refusal : std::uint8_t { none, not_erased, out_of_order };

  Cells(const Config& config, DieId die, CellStore& store);

  Tag tag(Row row) const {
    if (row.page >= next_page(row)) return erased_tag;
    return (programmed(row) ? store_.tags[page_index(row)] : 0) ^ preset_tag(row);
  }
  /// The step that the page was programmed with.
  IsppStep step(Row row) const {
    if (store_.steps.size() == 0) return IsppStep::medium;
    return static_cast<IsppStep>(store_.steps[page_index(row)] ^ static_cast<std::uint8_t>(preset_step_));
  }

  /// Pages of a block go in ascending order, once between erases. A refused page is left as it was.
  Refusal program(Row row, Tag tag, IsppStep step = IsppStep::medium);
  void erase(std::uint32_t plane, std::uint32_t block);

  /// Presets the first blocks of a plane of a new die. All preset pages count as programmed with `step`.
  void preset_blocks(std::uint32_t plane, std::uint32_t blocks, IsppStep step);
  /// Presets a block's pages below `end`, and erases the rest.
  void preset_pages(Row end) {
    erase(end.plane, end.block);
    set_next_page(end, false);
  }
  Tag preset_tag(Row row) const { return static_cast<Tag>((page_index(row) + 1) * 0x9e3779b97f4a7c15 >> 33); }

  /// The factory's bad-block marks of one plane, ascending.
  const std::vector<std::uint32_t>& factory_bad_blocks(std::uint32_t plane) const {
    return factory_bad_[plane];
  }
  bool factory_bad(Row row) const;

 private:
  std::size_t block_index(Row row) const { return row.block * planes_in_drive_ + first_plane_ + row.plane; }
  std::size_t page_index(Row row) const { return block_index(row) * pages_ + row.page; }
  std::uint32_t pages_at_first(Row row) const {
    return row.block < store_.preset_blocks[first_plane_ + row.plane] ? pages_ : 0;
  }
  std::uint32_t next_page(Row row) const {
    return store_.blocks[block_index(row)] >> 1 ^ pages_at_first(row);
  }
  bool programmed(Row row) const { return store_.blocks[block_index(row)] & 1; }
  void set_next_page(Row row, bool by_program) {
    store_.blocks.set(block_index(row), (row.page ^ pages_at_first(row)) << 1 | by_program);
  }
  void store(Row row, Tag tag, IsppStep step);

  CellStore& store_;
  std::size_t planes_in_drive_, first_plane_;
  std::uint32_t pages_;
  IsppStep preset_step_ = IsppStep::medium;
  std::vector<std::vector<std::uint32_t>> factory_bad_;
};

/// An FTL's way to the cells in no simulated time: for the factory's bad blocks and a drive's first contents.
class Backdoor {
 public:
  virtual Cells& cells(DieId die) = 0;

 protected:
  ~Backdoor() = default;
};

}  // namespace nandscope::hw
