#pragma once

#include "hw/base/random.h"
#include "hw/nand/cells.h"
#include "tb/rtl/part/contents.h"

namespace nandscope::tb {

/// One die's share of a part's contents, and what goes wrong with it. These are the `cells` of an hw::Lun.
class ByteCells {
 public:
  /// Writes the factory's bad-block marks.
  ByteCells(const PartConfig& config, std::uint32_t die, Contents& contents, hw::CellStore& store);

  Bytes erased_page() const { return contents_.erased_page(); }
  Bytes read(hw::Row row, bool undecodable);
  bool bad(hw::Row row) const { return factory_.factory_bad(row); }
  void begin_write(Time previous_ends);
  bool program(hw::Row row, Bytes page, hw::IsppStep step, bool fails);
  bool erase(hw::Row row);
  void cut_short(Time time);

 private:
  void flip_bits(Bytes& bytes, double rate);
  std::uint64_t number(hw::Row row) const { return contents_.number(die_, row); }

  const PartConfig& config_;
  std::uint32_t die_;
  Contents& contents_;
  hw::Cells factory_;
  Random noise_;
  // The pages of the last two writes. A cache program may be given while the one before it still runs.
  std::vector<std::uint64_t> last_write_, previous_write_;
  Time previous_ends_ = 0;
};

}  // namespace nandscope::tb
