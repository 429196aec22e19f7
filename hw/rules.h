// The rules of the bus, by the names that the dies and the protocol checker both report.
#pragma once

#include <cstddef>
#include <cstdint>

#include "hw/nand/geometry.h"

namespace nandscope::hw {

/// In the order of rule_table.
enum class Rule : std::uint8_t {
  // What holds whatever the bus timing.
  busy_die,
  address_range,
  plane_address,
  page_order,
  erase_before_program,

  // The order of commands.
  reset_first,
  unknown_opcode,
  address_cycles,
  confirm,
  odd_column,
  column_range,
  lun_select,
  status_contention,
  target_status,
  column_change,
  no_data,
  no_program,
  copyback_source,
  resume_address,
  register_cleared,
  cache_sequence,
  suspend,
  feature_bytes,
  write_protect,
  bus_overlap,
  sca_packet,
  sca_frame,

  // Levels.
  ce_contention,
  dq_contention,
  no_answer,
  strobe_clash,
  unknown_level,
  data_interface,
  complement,

  // Times.
  t_wc,
  t_wp,
  t_wh,
  t_cs,
  t_ch,
  t_ceh,
  t_cals,
  t_calh,
  t_ds,
  t_dh,
  t_wb,
  t_whr,
  t_clr,
  t_ar,
  t_cr,
  t_rr,
  t_rhw,
  t_adl,
  t_ccs,
  t_ww,
  t_zq,
  t_rc,
  t_rp,
  t_reh,
  t_dsc,
  t_rpre,
  t_rpst,
  t_rpsth,
  t_wpre,
  t_wpst,
  t_wpsth,
  t_caci,
  t_ck,
  t_cad,
  t_wrck,
  t_ckwr,
  t_dqss,

  // What only a simulated die can tell, from what it holds.
  not_enabled,
  resume_column,
  word_line,
  bad_block,
};
inline constexpr std::size_t rule_count = static_cast<std::size_t>(Rule::bad_block) + 1;

struct RuleRow {
  const char* name;
  const char* summary;
};
extern const RuleRow rule_table[rule_count];
inline const char* name_of(Rule rule) { return rule_table[static_cast<std::size_t>(rule)].name; }

/// `plane-address`, for two rows of one operation that takes `word_line` pages from each plane.
inline bool may_join(Row one, Row other, bool erase, std::uint32_t word_line) {
  if (erase) return one.plane != other.plane;
  return one.page / word_line == other.page / word_line &&
         (one.plane != other.plane || (one.block == other.block && one.page != other.page));
}

}  // namespace nandscope::hw
