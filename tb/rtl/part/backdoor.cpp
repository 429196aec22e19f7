#include "tb/rtl/part/backdoor.h"

#include "hw/base/require.h"
#include "hw/bus/protocol.h"

namespace nandscope::tb {

Backdoor::Place Backdoor::locate(std::uint32_t row, std::int64_t column) const {
  const hw::Geometry& geometry = config_.hardware.geometry;
  const hw::RowCode code(config_.hardware);
  const std::uint32_t die = code.lun(row);
  const hw::Row at = code.row(row);
  require(die < geometry.dies && geometry.holds(at),
          "row {:X}h is die {} plane {} block {} page {}, beyond a part of {} x {} x {} x {}", row, die,
          at.plane, at.block, at.page, geometry.dies, geometry.planes, geometry.blocks, geometry.pages);
  require(column >= 0 && column < config_.page_bytes(),
          "column {} is not in a page of {} bytes with its spare area", column, config_.page_bytes());
  return {die, at, contents_.number(die, at)};
}

std::uint8_t Backdoor::read_byte(std::uint32_t row, std::int64_t column) const {
  const auto page = contents_.written().find(locate(row, column).page);
  return page == contents_.written().end() ? erased_byte : page->second.bytes[column];
}

void Backdoor::write_page(std::uint32_t row, const Bytes& bytes) {
  if (bytes.empty()) return;
  PageBytes& page = contents_.edit(locate(row, static_cast<std::int64_t>(bytes.size()) - 1).page);
  for (std::size_t column = 0; column < bytes.size(); ++column) page.set(column, {bytes[column]});
}

void Backdoor::write_byte(std::uint32_t row, std::int64_t column, std::uint8_t value) {
  contents_.edit(locate(row, column).page).set(column, {value});
}

void Backdoor::flip_bit(std::uint32_t row, std::int64_t column, int bit) {
  require(bit >= 0 && bit < 8, "a byte has the bits 0 to 7, and no bit {}", bit);
  contents_.edit(locate(row, column).page).bytes[column] ^= 1 << bit;
}

void Backdoor::fail_next_program(std::uint32_t row) {
  const Place place = locate(row);
  target_.cells(place.die).fail_next_program(place.row);
}

void Backdoor::fail_next_erase(std::uint32_t row) {
  const Place place = locate(row);
  target_.cells(place.die).fail_next_erase(place.row);
}

void Backdoor::mark_bad(std::uint32_t row) {
  const Place place = locate(row);
  target_.cells(place.die).mark_bad(place.row);
}

}  // namespace nandscope::tb
