#include "tb/check/vcd/waveform_check.h"

#include <fmt/core.h>

#include <deque>
#include <utility>

#include "hw/wiring.h"
#include "tb/check/pins/cycle_decoder.h"
#include "tb/io/interrupt.h"

namespace nandscope::tb {
namespace {

/// The level of one bit of a value as written. A short value is extended on its left.
char level_of(std::string_view bits, std::uint32_t from_right) {
  const bool extended = from_right >= bits.size();
  switch (extended ? bits.front() : bits[bits.size() - 1 - from_right]) {
    case '0':
    case 'l':
    case 'L': return '0';
    case '1':
    case 'h':
    case 'H': return extended ? '0' : '1';
    case 'z':
    case 'Z': return 'z';
    default: return 'x';
  }
}

RuleSet rules_that_apply(const hw::Config& config) {
  if (config.bus.timing == hw::TimingModel::onfi) return RuleSet().set();
  // The lumped times also allow a drive whose rows do not fit into the address cycles.
  return hw::RowCode(config).bits() + 16 <= 8 * config.bus.address_cycles ? die_rules : RuleSet();
}

/// One channel's levels and decoders.
class Channel {
 public:
  Channel(const WaveformCheck& check, const hw::Config& config, ChannelPins pins, bool spans,
          Traffic& traffic)
      : config_(config),
        names_(std::move(pins.target_names)),
        spans_(spans),
        traffic_(traffic),
        findings_(check.rules & rules_that_apply(config), [&check, this](const Finding& finding) {
          check.on_finding(finding, name(finding.place));
        }) {
    now_.dqs = "z";
    for (const Tap& tap : pins.taps) (now_.*tap.pin).resize(tap.bit + 1, 'x');
    if (!check.on_command) return;
    listing_ = [&check, this](Place at, std::string_view text) { check.on_command(at.time, name(at), text); };
  }

  /// Returns whether it is the instant's first change.
  bool set(const Tap& tap, char level) {
    // An open-drain line that nothing drives is high, even if the testbench has no pull-up.
    (now_.*tap.pin)[tap.bit] = tap.pin == &Pins::rb_n && level == 'z' ? '1' : level;
    return !std::exchange(changed_, true);
  }

  void end_instant(Time time, bool decode) {
    if (!seen_) was_ = now_;  // First values are no edges.
    if (decode && !decoders_) decoders_ = std::make_unique<Decoders>(*this, time == 0);
    if (decode) step(time);
    was_ = now_;
    seen_ = true;
    changed_ = false;
  }

  /// The end of the file, or of a stretch of it.
  void stop() {
    if (decoders_) decoders_->strobes.finish();
    decoders_.reset();
    seen_ = false;
  }

 private:
  struct Decoders {
    Decoders(Channel& channel, bool from_power_on)
        : commands(channel.config_, channel.names_.size(), from_power_on, channel.findings_, channel.traffic_,
                   channel.listing_),
          strobes(channel.config_.bus, channel.spans_, channel.findings_, commands) {
      const ChannelParts parts{channel.config_.bus,
                               channel.findings_,
                               commands,
                               strobes,
                               static_cast<std::uint32_t>(channel.names_.size()),
                               from_power_on};
      cycles = channel.now_.ca.empty() ? make_latch_decoder(parts) : make_packet_decoder(parts);
    }

    CommandDecoder commands;
    StrobeDecoder strobes;
    std::unique_ptr<CycleDecoder> cycles;
  };

  void step(Time time) {
    const Step step{was_, now_};
    for (std::uint32_t line = 0; step.changed(&Pins::rb_n) && line < now_.rb_n.size(); ++line) {
      const bool rose = step.rose(&Pins::rb_n, line);
      const std::uint32_t share = names_.size() / now_.rb_n.size();
      if (rose || step.fell(&Pins::rb_n, line))
        decoders_->commands.line_changed(time, line * share, (line + 1) * share, rose);
    }
    decoders_->cycles->step(time, step);
    decoders_->strobes.step(time, step);
  }

  std::string name(Place at) const {
    const bool several = !hw::Wiring(config_).dedicated_pins && at.lun != Place::no_lun;
    return several ? fmt::format("{}.die{}", names_[at.target], at.lun) : names_[at.target];
  }

  const hw::Config& config_;
  std::vector<std::string> names_;
  bool spans_;
  Traffic& traffic_;
  Findings findings_;
  Listing listing_;
  Pins was_, now_;
  bool seen_ = false;
  bool changed_ = false;
  std::unique_ptr<Decoders> decoders_;
};

}  // namespace

WaveformCheck::Result WaveformCheck::run(VcdReader& vcd, const hw::Config& config) const {
  Result result;
  result.rules = rules & rules_that_apply(config);
  std::deque<Channel> channels;
  std::vector<std::vector<std::pair<Channel*, Tap>>> taps(vcd.signals());
  for (const ChannelPins& pins : find_channels(vcd, map, config)) {
    channels.emplace_back(*this, config, pins, vcd.settings().has_value(), result.traffic);
    for (const Tap& tap : pins.taps) taps[tap.signal].emplace_back(&channels.back(), tap);
    result.targets += pins.target_names.size();
  }
  result.channels = channels.size();

  std::vector<Channel*> changed;
  std::optional<Time> begin;
  const auto end_instant = [&] {
    if (!begin && !changed.empty()) begin = std::max(from, result.end);
    for (Channel* channel : changed) channel->end_instant(result.end, result.end >= from);
    changed.clear();
  };
  const auto stop = [&] {
    end_instant();
    for (Channel& channel : channels) channel.stop();
  };
  for (VcdReader::Event event; !result.partial && vcd.next(event);) {
    if (event.kind == VcdReader::Event::Kind::value) {
      for (const auto& [channel, tap] : taps[event.signal]) {
        if (channel->set(tap, level_of(event.bits, tap.from_right))) changed.push_back(channel);
      }
    } else if (event.kind == VcdReader::Event::Kind::dump_off) {
      stop();
    } else if (event.time > result.end) {
      end_instant();
      result.end = event.time;
      result.partial = InterruptGuard::raised();
    }
  }
  stop();
  result.begin = begin.value_or(0);
  return result;
}

}  // namespace nandscope::tb
