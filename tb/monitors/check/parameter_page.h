// The layout of ONFI's parameter page (ONFI 1.0, 5.4.1), for those who read one and those who write one.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace nandscope::tb {

/// The CRC of ONFI's page and of JEDEC's.
std::uint16_t page_crc(const std::uint8_t* bytes, std::size_t count);

class ParameterPage {
 public:
  static constexpr std::size_t size = 256;

  /// A little-endian number, or ASCII padded with blanks.
  struct Field {
    std::uint8_t offset, bytes;
  };
  static constexpr Field signature{0, 4}, revisions{4, 2}, features{6, 2}, optional_commands{8, 2};
  static constexpr Field copies{14, 1}, maker{32, 12}, model{44, 20}, maker_id{64, 1};
  static constexpr Field page_bytes{80, 4}, spare_bytes{84, 2}, pages_per_block{92, 4};
  static constexpr Field partial_page_bytes{86, 4}, partial_spare_bytes{90, 2};
  static constexpr Field blocks_per_lun{96, 4}, luns{100, 1};
  static constexpr Field address_cycles{101, 1};  ///< The column's in the high nibble, the row's in the low.
  static constexpr Field bits_per_cell{102, 1}, most_bad_blocks{103, 2}, endurance{105, 2};
  static constexpr Field good_first_blocks{107, 1}, good_endurance{108, 2};
  static constexpr Field programs_per_page{110, 1}, ecc_bits{112, 1};
  static constexpr Field plane_bits{113, 1}, plane_attributes{114, 1}, pin_capacitance{128, 1};
  static constexpr Field sdr_modes{129, 2}, sdr_cache_modes{131, 2};  ///< Bit masks, as are the next.
  static constexpr Field nv_ddr_modes{141, 1}, nv_ddr2_modes{142, 1}, nv_ddr_features{143, 1};
  static constexpr Field t_prog_us{133, 2}, t_erase_us{135, 2}, t_read_us{137, 2}, t_ccs_ns{139, 2};
  static constexpr Field t_multi_plane_read_us{152, 2}, t_adl_ns{154, 2};
  static constexpr Field nv_ddr2_features{158, 1}, warm_up_cycles{159, 1};
  static constexpr Field checksum{254, 2};

  /// The bits of `revisions`.
  enum Revision : std::uint16_t {
    onfi_1_0 = 1 << 1,
    onfi_2_0 = 1 << 2,
    onfi_3_0 = 1 << 6,
    onfi_4_0 = 1 << 9
  };
  /// The bits of `features`.
  enum Feature : std::uint16_t {
    multi_lun = 1 << 1,
    any_page_order = 1 << 2,
    multi_plane_write = 1 << 3,
    nv_ddr = 1 << 5,
    multi_plane_read = 1 << 6,
    program_clear = 1 << 8,
    nv_ddr2 = 1 << 10,
  };
  /// The bits of `optional_commands`.
  enum OptionalCommand : std::uint16_t {
    cache_program = 1 << 0,
    cache_read = 1 << 1,
    get_and_set_features = 1 << 2,
    status_enhanced = 1 << 3,
    copyback = 1 << 4,
    unique_id = 1 << 5,
    change_read_column_enhanced = 1 << 6,
    change_row_address = 1 << 7,
    reset_lun = 1 << 9,
    lun_features = 1 << 12,
  };

  std::uint32_t number(Field field) const;
  /// Without its padding, and with `?` for what cannot be printed.
  std::string text(Field field) const;
  /// A number too large for the field becomes the largest that fits.
  void set(Field field, std::uint64_t value);
  void set_text(Field field, std::string_view value);

  /// Writes the signature and the CRC, once the other fields are set.
  void seal();
  bool sealed() const { return text(signature) == "ONFI" && number(checksum) == crc(); }

  std::array<std::uint8_t, size> bytes{};

 private:
  std::uint16_t crc() const { return page_crc(bytes.data(), checksum.offset); }
};

}  // namespace nandscope::tb
