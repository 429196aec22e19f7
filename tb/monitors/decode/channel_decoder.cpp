#include "tb/monitors/decode/channel_decoder.h"

#include <utility>

#include "hw/wiring.h"

namespace nandscope::tb {

ChannelDecoder::ChannelDecoder(PartFacts part, const ChannelSetup& setup, Findings findings,
                               PinListener& listener)
    : part_(std::move(part)),
      setup_(setup),
      findings_(std::move(findings)),
      listener_(listener),
      modes_(part_, setup.targets, setup.toggle),
      packets_(hw::Wiring(part_.config()).separate_command_bus) {
  findings_.begin_command();
  if (setup.covers) findings_.measure_all();
}

ChannelDecoder::Edges::Edges(ChannelDecoder& channel)
    : tracker(channel.part_, channel.modes_, channel.setup_, channel.findings_, channel.listener_),
      commands(channel.part_, channel.setup_, channel.findings_, tracker),
      parts{channel.setup_,    channel.part_, channel.modes_, channel.findings_,
            channel.listener_, tracker,       commands},
      strobes(parts),
      cycles(channel.packets_ ? make_packet_decoder(parts, strobes) : make_latch_decoder(parts, strobes)) {}

void ChannelDecoder::step(Time time, const Levels& pins) {
  if (!edges_) {
    const bool sets_up = pins.we_n == '0' && pins.cle == '1' && pins.ale == '0' && pins.re_n == '1';
    if (packets_ ? !driven(pins.ca_clk) : pins.we_n != '1' && !sets_up) return;
    was_ = pins;  // First levels are no edges.
    edges_.emplace(*this);
    edges_->tracker.set_lines(!pins.rb_n.empty());
    edges_->tracker.write_protect(time, pins.wp_n, false);
  }
  Tracker& tracker = edges_->tracker;
  if (tracker.refused()) return;
  const Step step{was_, pins};
  time_ = time;
  modes_.advance(time);
  edges_->strobes.catch_up(time, step);
  // A die with no delays pulls R/B# in the instant of its confirm, so a fall comes after the cycles.
  const bool lines_changed = step.changed(&Levels::rb_n);
  if (lines_changed) follow_lines(time, step, '1');
  if (step.changed(&Levels::wp_n)) tracker.write_protect(time, pins.wp_n, driven(was_.wp_n));
  edges_->cycles->step(time, step);
  edges_->strobes.step(time, step);
  if (lines_changed) follow_lines(time, step, '0');
  static_cast<SharedLevels&>(was_) = pins;
  if (lines_changed) was_.rb_n = pins.rb_n;
  if (step.changed(&Levels::ce_n)) was_.ce_n = pins.ce_n;
}

void ChannelDecoder::follow_lines(Time time, const Step& step, char to) {
  const std::uint32_t share = setup_.targets / step.now.rb_n.size();
  for (std::uint32_t line = 0; line < step.now.rb_n.size(); ++line) {
    // An open-drain line that nothing drives is high, even if the testbench has no pull-up.
    const auto level = [line](const Levels& pins) { return pins.rb_n[line] == 'z' ? '1' : pins.rb_n[line]; };
    const char was = level(step.was), now = level(step.now);
    if (was == now || (now == '1') != (to == '1')) continue;
    if (now == 'x') {
      findings_.report(Rule::unknown_level, {time, line * share}, "R/B# is x");
    } else if (was != 'x' || now == '1') {
      edges_->tracker.line_changed(time, line * share, (line + 1) * share, now == '1');
    }
  }
}

void ChannelDecoder::finish() {
  if (!edges_ || edges_->tracker.refused()) return;
  edges_->strobes.stop(time_, was_);
}

void ChannelDecoder::skip() {
  finish();
  followed_all_ = followed_all();
  edges_.reset();
  setup_.start = Start::unknown;
}

}  // namespace nandscope::tb
