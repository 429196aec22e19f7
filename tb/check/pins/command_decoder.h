#pragma once

#include "hw/bus/protocol.h"
#include "tb/check/sequence.h"

namespace nandscope::tb {

/// What a waveform held.
struct Traffic {
  std::uint64_t commands = 0;  ///< Command cycles, status reads included.
  std::uint64_t status_reads = 0;
  std::uint64_t bursts = 0;
};

/// Takes a line about each command, status byte and burst. May be empty.
using Listing = std::function<void(Place, std::string_view)>;

/// Joins one channel's cycles into commands, checks the delays between them, and feeds the sequence rules.
class CommandDecoder {
 public:
  CommandDecoder(const hw::Config& config, std::uint32_t targets, bool from_power_on,
                 const Findings& findings, Traffic& traffic, Listing listing);

  /// The place has the time at which the byte was latched; `began` is when its cycle began.
  void command(Place at, Time began, std::uint8_t opcode);
  void address(Place at, std::uint8_t byte);
  /// The first edge of a burst. Under SCA the place names the die. Returns whether it is page data.
  bool begin_data(Place at, hw::Burst direction);
  void end_burst(Place began, hw::Burst direction, std::optional<std::uint64_t> bytes);
  void byte_out(Place at, std::uint8_t byte);

  // The packets of SCA: a status or ID byte, the die for a command with no address, and SCE or SCT.
  void begin_reply(Place at);
  void select(Place at);
  void frame(std::optional<Place> open) { frame_ = open; }

  /// An edge of an R/B# line that the targets from `first` up to `end` share.
  void line_changed(Time time, std::uint32_t first, std::uint32_t end, bool high);

  struct Form;

 private:
  enum class Transfer : std::uint8_t { page, status, other };
  struct Delay {
    Rule rule = Rule::t_ccs;
    Time since = long_ago;
    Time least = 0;
  };
  struct Target {
    bool lost = false;           // Cycles mean nothing until the next command that starts afresh.
    const Form* form = nullptr;  // The command that is taking address cycles.
    const Form* last = nullptr;  // The one that has them all, until another cycle follows.
    std::uint32_t cycles = 0;
    std::uint64_t address = 0;
    Time began = 0;
    Time latched = long_ago;
    Time confirmed = long_ago;
    Time line_rose = long_ago;
    std::uint32_t bursting = Place::no_lun;  // The die of the last burst out.
    Transfer transfer = Transfer::page;
    std::vector<Delay> delays;  // Before each die's next burst.
  };

  std::uint32_t cycles_for(const Form& form) const;
  void begin_form(Place at, Time began, const Form& form);
  void cut_address_short(Place at);
  void take_address(std::uint32_t index);
  void change_read_column(Place at);
  void close(Place at, hw::Closing closing, const char* name);
  void lose(Place at, Rule rule, std::string_view detail);
  Place selected(Place at) const { return {at.time, at.target, sequence_.selected(at.target)}; }

  const hw::Config& config_;
  const Findings& findings_;
  Traffic& traffic_;
  Listing listing_;
  hw::RowCode row_code_;
  Sequence sequence_;
  std::vector<Target> targets_;
  std::optional<Place> frame_;
  bool selects_;  // The lumped times leave out the 78h that says which die a command is for.
};

}  // namespace nandscope::tb
