#pragma once

#include "tb/check/pins/command_decoder.h"
#include "tb/check/pins/pins.h"

namespace nandscope::tb {

/// Finds bursts and status bytes on RE#, DQS and DQ, and checks their timing.
class StrobeDecoder {
 public:
  /// With `spans`, x on a strobe stands for the middle of a burst, as in our own waveforms.
  StrobeDecoder(const hw::BusConfig& bus, bool spans, const Findings& findings, CommandDecoder& commands);

  /// From now on the strobes serve this target, or under SCA this die.
  void connect(Place at);
  /// Exits any burst.
  void disconnect(Time time);
  void step(Time time, const Step& step);
  /// The waveform ends, perhaps inside a burst.
  void finish();

  /// SDR moves data in on WE#, which the latch decoder watches.
  void byte_latched(Time time);
  /// A strobe has become x or z.
  void blur(Place at);

  Time last_byte_out() const { return last_byte_out_; }

 private:
  void single_rate(Time time, const Step& step);
  void double_rate(Time time, const Step& step);
  void begin(Time time, hw::Burst direction);
  void edge(Time time, Rule cycle_rule);
  void sample(Time time, const std::string& dq);
  Place here(Time time) const { return {time, place_->target, place_->lun}; }
  /// The time of so many transfers, less what rounding each edge to a picosecond can take off.
  Time transfers(int count) const { return count * us / bus_.rate - ps; }

  const hw::BusConfig& bus_;
  bool spans_;
  const Findings& findings_;
  CommandDecoder& commands_;

  std::optional<Place> place_;
  hw::Burst direction_ = hw::Burst::none;
  Time began_ = 0;
  bool page_data_ = false;
  bool blurred_ = false;
  bool awaiting_byte_ = false;
  std::uint64_t edges_ = 0;
  Time last_edge_ = long_ago;
  Time edge_before_ = long_ago;
  Time strobe_low_since_ = long_ago;
  Time last_byte_out_ = long_ago;

  // The strobe must stay as it is for a while after an exit.
  hw::Burst exited_ = hw::Burst::none;
  Place exit_{};
};

}  // namespace nandscope::tb
