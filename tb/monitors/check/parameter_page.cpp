#include "tb/monitors/check/parameter_page.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace nandscope::tb {

std::uint32_t ParameterPage::number(Field field) const {
  std::uint32_t value = 0;
  for (std::size_t index = field.bytes; index-- > 0;) value = value << 8 | bytes[field.offset + index];
  return value;
}

std::string ParameterPage::text(Field field) const {
  std::string value(bytes.begin() + field.offset, bytes.begin() + field.offset + field.bytes);
  value.erase(value.find_last_not_of(std::string_view(" \0", 2)) + 1);
  std::replace_if(
      value.begin(), value.end(), [](char letter) { return !absl::ascii_isprint(letter); }, '?');
  return value;
}

void ParameterPage::set(Field field, std::uint64_t value) {
  value = std::min(value, (std::uint64_t{1} << (8 * field.bytes)) - 1);
  for (std::size_t index = 0; index < field.bytes; ++index, value >>= 8) bytes[field.offset + index] = value;
}

void ParameterPage::set_text(Field field, std::string_view value) {
  for (std::size_t index = 0; index < field.bytes; ++index) {
    bytes[field.offset + index] = index < value.size() ? value[index] : ' ';
  }
}

void ParameterPage::seal() {
  set_text(signature, "ONFI");
  set(checksum, crc());
}

// A byte at a time, as JESD230C (8.51) and real parts have it; ONFI 1.0 words it as 16 bits at a time.
std::uint16_t page_crc(const std::uint8_t* bytes, std::size_t count) {
  std::uint16_t sum = 0x4f4e;
  for (std::size_t index = 0; index < count; ++index) {
    sum ^= bytes[index] << 8;
    for (int bit = 0; bit < 8; ++bit) sum = (sum << 1) ^ (sum & 0x8000 ? 0x8005 : 0);
  }
  return sum;
}

}  // namespace nandscope::tb
