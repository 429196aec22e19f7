// The rules of the protocol checker, and how a broken one is reported.
#pragma once

#include <bitset>
#include <functional>
#include <string>

#include "hw/base/units.h"

namespace nandscope::tb {

/// In the order of rule_table.
enum class Rule : std::uint8_t {
  busy_die,
  address_range,
  plane_address,
  page_order,

  unknown_opcode,
  address_cycles,
  confirm,
  odd_column,
  lun_select,
  status_contention,
  column_change,
  no_data,
  no_program,
  resume_address,
  register_cleared,
  cache_sequence,
  suspend,
  bus_overlap,
  ce_contention,
  unknown_level,
  sca_packet,
  sca_frame,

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
  t_rr,
  t_rhw,
  t_adl,
  t_ccs,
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
};
inline constexpr std::size_t rule_count = static_cast<std::size_t>(Rule::t_caci) + 1;

struct RuleRow {
  const char* name;
  const char* summary;
};
extern const RuleRow rule_table[rule_count];
inline const char* name_of(Rule rule) { return rule_table[static_cast<std::size_t>(rule)].name; }

using RuleSet = std::bitset<rule_count>;
/// What holds whatever the bus timing. In a simulation the dies enforce these themselves.
inline constexpr RuleSet die_rules{(1U << static_cast<unsigned>(Rule::unknown_opcode)) - 1};

/// A time before every edge, far enough back to satisfy any minimum.
inline constexpr Time long_ago = -day;

/// When and where on a channel something happened. A LUN is a die behind a target's CE#.
struct Place {
  static constexpr std::uint32_t no_lun = ~0U;

  Time time;
  std::uint32_t target;
  std::uint32_t lun = no_lun;
};

struct Finding {
  Rule rule;
  Place place;
  std::string detail;
};

/// Passes on one channel's findings, for the rules that are switched on.
class Findings {
 public:
  Findings(RuleSet rules, std::function<void(const Finding&)> sink) : rules_(rules), sink_(std::move(sink)) {}

  bool wanted(Rule rule) const { return rules_[static_cast<std::size_t>(rule)]; }
  [[gnu::cold]] void report(Rule rule, Place place, std::string_view detail) const;

  /// Reports a timing rule if less than `least` has passed between `since` and the place's time.
  void require(Rule rule, Place place, Time since, Time least) const {
    if (place.time - least < since) too_soon(rule, place, since, least);
  }

 private:
  void too_soon(Rule rule, Place place, Time since, Time least) const;

  RuleSet rules_;
  std::function<void(const Finding&)> sink_;
};

/// Exact nanoseconds, such as `6.5 ns`.
std::string in_ns(Time time);

}  // namespace nandscope::tb
