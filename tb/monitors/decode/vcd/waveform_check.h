#pragma once

#include "tb/config/config.h"
#include "tb/monitors/decode/listing.h"
#include "tb/monitors/decode/vcd/pin_map.h"

namespace nandscope::tb {

/// The settings in the header of one of our own waveforms, then the presets or files, then each `KEY=VALUE`.
Config config_for(const VcdReader& vcd, const std::vector<std::string>& presets_or_files,
                  const std::vector<std::string>& settings, const ftl::Policies& policies = {});

struct WaveformCheck {
  /// Takes a time, the name of a target or die, and a line about it.
  using Note = std::function<void(Time time, const std::string& where, std::string_view text)>;

  PinMap map;
  RuleSet rules = bus_rules();
  Time from = 0;                  ///< Anything earlier is skipped.
  bool power_on = false;          ///< The waveform starts at power-on.
  bool knows_part = false;        ///< The configuration says all, as that of the pin-driven part does.
  std::optional<Time> tolerance;  ///< Without one, the sampling period that the file names.
  std::function<void(const Finding& finding, const std::string& where)> on_finding;
  Note on_command;  ///< May be empty, as may the next.
  Listing::Sink on_transaction;

  struct Result {
    explicit Result(PartFacts known) : part(std::move(known)) {}

    RuleSet rules;  ///< Those that were applied.
    Traffic traffic;
    Margins margins{};
    std::vector<std::string> hints;
    std::size_t channels = 0;
    std::size_t targets = 0;
    Time begin = 0;
    Time end = 0;
    Time tolerance = 0;
    bool partial = false;      ///< It stopped at `end`, as InterruptGuard::raised().
    bool followed_all = true;  ///< It could always tell which die a command was for.

    // Of the first channel, and of its first target, at the end.
    ChannelPins pins;
    PartFacts part;
    hw::BusConfig bus;
    bool mode_known = true;
    bool mode_set = false;  ///< By Set Features, or by a clock on WE#.
  };

  /// Decodes the rest of the file. Of a foreign file's part, only the keys that `config` was given are known.
  /// Under `paper` timing only the die's rules apply. Throws an InputError for a bus that it cannot decode.
  Result run(VcdReader& vcd, const Config& config) const;
};

}  // namespace nandscope::tb
