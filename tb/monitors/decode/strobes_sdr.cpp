// The strobe decoder under SDR: RE# asks for each byte, and WE# latches each.
#include <algorithm>
#include <utility>

#include "tb/monitors/decode/strobe_decoder.h"

namespace nandscope::tb {
namespace {

bool all_are(const ByteLevels& levels, char level) {
  return std::all_of(levels.begin(), levels.end(), [level](char bit) { return bit == level; });
}

}  // namespace

using hw::Burst;

void StrobeDecoder::single_rate(Time time, const Step& step) {
  if (step.fell(&Levels::re_n)) {
    begin(time, Burst::out);
    findings.require(Rule::t_reh, here(time), last_edge_, bus_->ac.t_wh);
    edge(time, Rule::t_rc);
    want_byte(time);
  } else if (step.rose(&Levels::re_n) && direction_ == Burst::out) {
    findings.require(Rule::t_rp, here(time), last_edge_, bus_->ac.t_wp);
    edge_before_ = std::exchange(last_edge_, time);
    last_byte_out_ = time;
    if (!wanted_) return;
    end_low(time, step.was);
    // A model with no delays lets go of DQ as RE# rises, to z or to a pull-up.
    const bool lets_go =
        step.changed(&Levels::dq) && (all_are(step.now.dq, 'z') || all_are(step.now.dq, '1'));
    if (wanted_ && lets_go && value_of(step.was.dq) >= 0) take_wanted(time, step.was.dq);
  } else if (direction_ == Burst::none && step.now.re_n == '0' && step.changed(&Levels::ce_n) &&
             tracker.gives_status(site_->target)) {
    // With RE# held low, CE# strobes the status (ONFI 1.0, 4.6).
    begin(time, Burst::out);
    want_byte(time);
  }
}

void StrobeDecoder::want_byte(Time time) {
  if (!burst_) return;
  ++bytes_;
  wanted_ = Wanted{time + bus_->ac.t_rea};
  listener.on_read_strobe({time, burst_->began.target, burst_->began.lun}, Strobe::byte);
}

/// A host samples as RE# rises or, if the byte is not valid by then, while the die still holds it (EDO).
void StrobeDecoder::end_low(Time time, const Levels& pins) {
  last_byte_out_ = time;
  wanted_->at_rise = pins.dq;
  wanted_->hasty = time + findings.tolerance() < wanted_->valid_from - bus_->ac.t_rea + bus_->ac.t_wp;
  if (time > wanted_->valid_from) return take_wanted(time, pins.dq);
  wanted_->due = std::min(wanted_->valid_from, std::max(time, time + bus_->ac.t_rhoh - ps));
}

void StrobeDecoder::sample_wanted(Time time, const Step& step) {
  if (wanted_->due == never) return;
  if (time <= wanted_->due && !step.fell(&Levels::re_n) && !step.fell(&Levels::we_n)) return;
  const ByteLevels& levels = time == wanted_->due ? step.now.dq : step.was.dq;
  take_wanted(std::min(time, wanted_->due), all_are(levels, 'z') ? wanted_->at_rise : levels);
  if (!site_) finish(time);
}

void StrobeDecoder::take_wanted(Time time, const ByteLevels& levels) {
  take_out(time, levels, wanted_->hasty);
  wanted_.reset();
}

void StrobeDecoder::byte_latched(Time time, PinByte byte) {
  if (!site_) return;
  begin(time, Burst::in);
  if (!burst_) return;
  ++bytes_;
  tracker.byte(*burst_, time, byte);
}

}  // namespace nandscope::tb
