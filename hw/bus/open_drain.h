#pragma once

#include <optional>

#include "hw/kernel/pin.h"
#include "hw/kernel/timeline.h"
#include "hw/probe.h"

namespace nandscope::hw {

/// A wire with a pull-up: low while any die pulls it. That is the wired AND of R/B#, and equally the wired OR
/// of active-low interrupts. It falls at once and takes `rise_time` to come back.
class OpenDrainLine : public Pin {
 public:
  OpenDrainLine(const char* name, Timeline& timeline, const Probe& probe, std::uint16_t channel,
                std::uint32_t index, Time rise_time)
      : Pin(name),
        timeline_(timeline),
        probe_(probe),
        channel_(channel),
        index_(index),
        rise_time_(rise_time) {
    if (rise_time > 0) rise_.emplace(timeline, Stage::dies, [this] { settle(true); });
  }

  void pull() {
    if (pullers_++ > 0) return;
    if (rise_) rise_->set(never);
    settle(false);
  }

  void release() {
    if (--pullers_ > 0) return;
    if (rise_) return rise_->set(timeline_.now() + rise_time_);
    settle(true);
  }

 private:
  void settle(bool high) {
    if (high == level()) return;
    probe_.emit(LineEvent{timeline_.now(), channel_, index_, high});
    write(high);
  }

  Timeline& timeline_;
  const Probe& probe_;
  std::uint16_t channel_;
  std::uint32_t index_;
  Time rise_time_;
  std::optional<Alarm> rise_;
  std::uint32_t pullers_ = 0;
};

}  // namespace nandscope::hw
