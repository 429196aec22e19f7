#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "hw/bus/phase.h"
#include "tb/check/rules.h"

namespace nandscope::tb {

/// The rules on the order of one channel's commands. Bus events and decoded pins both feed it. It follows
/// each die from what crosses the bus, and shares nothing with the controller or the dies.
class Sequence {
 public:
  /// Unless `from_power_on`, the dies may be in any state, and no rule rests on what went before.
  Sequence(const hw::Config& config, std::uint32_t targets, bool from_power_on, const Findings& findings);

  /// The die that a command with no address goes to, or Place::no_lun.
  std::uint32_t selected(std::uint32_t target) const { return targets_[target].selected; }
  /// The page that a change of column stays on.
  hw::Row row(Place at) const { return lun(at).row; }
  /// Reports the address if the die does not exist. The calls below take only dies that do.
  bool exists(Place at) const;

  /// A command and its address. The rest take the die that the command is meant for.
  void open(Place at, hw::Opening opening, hw::Row row, std::uint32_t column);
  void data(Place at, hw::Burst direction);
  /// The die is busy until `ready_at`, or until a status byte or R/B# says otherwise.
  void close(Place at, hw::Closing closing, Time ready_at);
  void status(Place at, std::uint8_t byte);

  void select_by_78h(Place at) { targets_[at.target] = {at.lun, true, Output::status}; }
  /// The packet of SCA that names a die.
  void select(Place at) { need_selected(at); }
  /// 00h with no address.
  void read_mode(std::uint32_t target);
  /// Takes back a 00h whose address turned out to belong to a 05h.
  void withdraw(Place at) { lun(at).open = hw::Opening::none; }
  /// After a broken command, so that one fault is reported once.
  void forget(Place at) { lun(at) = unknown_lun(); }
  /// Of the whole target if the place names no die.
  void reset(Place at);
  /// R/B# has risen: the dies that had pulled it low by `since` are ready.
  void line_rose(std::uint32_t target, Time since);

 private:
  enum class Work : std::uint8_t { unknown, none, read, cache_read, program, cache_program, erase };
  enum class Output : std::uint8_t { data, status, after_status };
  using Planes = std::uint64_t;  // A bit for each plane. Past 64 they share bits, which only hides findings.

  struct Lun {
    Time busy_since = 0;
    Time busy_until = 0;
    Work work = Work::none;                               // The last array operation.
    Work suspended = Work::none;                          // The one that waits for D2h.
    std::optional<hw::Opening> open = hw::Opening::none;  // The command that waits for its closing.
    hw::Row row;
    std::vector<hw::Row> group;  // The leading planes and pages of one operation.
    hw::Opening group_opening = hw::Opening::none;
    Planes gathered = 0;  // By the read being set up.
    Planes sensing = 0;   // By the last read.
    Planes readable = 0;
    bool copyback = false;
    bool wiped = false;
  };

  struct Target {
    std::uint32_t selected = Place::no_lun;
    bool by_78h = false;
    Output output = Output::data;
  };

  static Lun unknown_lun();
  static Planes bit(hw::Row row) { return Planes{1} << (row.plane % 64); }
  Lun& lun(Place at) { return luns_[at.target * luns_per_target_ + at.lun]; }
  const Lun& lun(Place at) const { return luns_[at.target * luns_per_target_ + at.lun]; }
  bool sibling_busy(Place at) const;

  void need_ready(Place at);
  void need_selected(Place at);
  void need_78h(Place at);
  void address(Place at, hw::Row row);
  void begin_operation(Place at, hw::Opening opening, hw::Row row);
  void clear_registers(Place at, hw::Row row);
  void change_write_address(Place at, hw::Row row);
  void confirm(Place at, hw::Opening opening, bool last);
  void check_group(Place at);
  void check_page_order(Place at, hw::Opening opening);
  void start(Place at, Work work);
  void start_read(Place at, hw::Closing closing);
  void suspend(Place at);
  void resume(Place at);

  const hw::Config& config_;
  const Findings& findings_;
  std::uint32_t luns_per_target_;
  bool packets_select_;  // Under SCA a burst's own packet picks the die.
  std::vector<Target> targets_;
  std::vector<Lun> luns_;
  std::map<std::tuple<const Lun*, std::uint32_t, std::uint32_t>, std::uint32_t> next_page_;
};

}  // namespace nandscope::tb
