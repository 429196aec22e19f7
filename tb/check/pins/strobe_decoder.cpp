#include "tb/check/pins/strobe_decoder.h"

namespace nandscope::tb {

using hw::Burst;

StrobeDecoder::StrobeDecoder(const hw::BusConfig& bus, bool spans, const Findings& findings,
                             CommandDecoder& commands)
    : bus_(bus), spans_(spans), findings_(findings), commands_(commands) {}

void StrobeDecoder::connect(Place at) {
  if (place_ && place_->target != at.target) disconnect(at.time);
  place_ = at;
}

void StrobeDecoder::disconnect(Time time) {
  // Under SCA a packet ends the burst, and the postamble has no exit to be measured against.
  if (direction_ != Burst::none && bus_.interface != hw::Interface::sdr && place_->lun == Place::no_lun) {
    if (direction_ == Burst::out) {
      findings_.require(Rule::t_rpst, here(time), last_edge_, bus_.ac.t_dqsre + transfers(1));
    } else {
      findings_.require(Rule::t_wpst, here(time), last_edge_, bus_.ac.t_wpst);
    }
    exited_ = direction_;
    exit_ = here(time);
  }
  finish();
  place_.reset();
}

void StrobeDecoder::finish() {
  if (direction_ != Burst::none && page_data_) {
    const bool two_edges_a_byte = bus_.interface == hw::Interface::sdr && direction_ == Burst::out;
    const std::uint64_t bytes = two_edges_a_byte ? (edges_ + 1) / 2 : edges_;
    commands_.end_burst(here(began_), direction_, blurred_ ? std::nullopt : std::optional(bytes));
  }
  direction_ = Burst::none;
}

void StrobeDecoder::step(Time time, const Step& step) {
  if (exited_ != Burst::none && step.changed(exited_ == Burst::out ? &Pins::re_n : &Pins::dqs)) {
    const bool out = exited_ == Burst::out;
    findings_.require(out ? Rule::t_rpsth : Rule::t_wpsth, {time, exit_.target}, exit_.time,
                      out ? bus_.ac.t_rpsth : bus_.ac.t_wpsth);
    exited_ = Burst::none;
  }
  if (step.changed(&Pins::dqs) && step.now.dqs == "0") strobe_low_since_ = time;
  if (!place_) return;
  if (step.changed(&Pins::re_n) && value_of(step.now.re_n) < 0) blur(here(time));
  bus_.interface == hw::Interface::sdr ? single_rate(time, step) : double_rate(time, step);
}

void StrobeDecoder::single_rate(Time time, const Step& step) {
  if (step.fell(&Pins::re_n)) {
    begin(time, Burst::out);
    findings_.require(Rule::t_reh, here(time), last_edge_, bus_.ac.t_wh);
    edge(time, Rule::t_rc);
  } else if (step.rose(&Pins::re_n) && direction_ == Burst::out) {
    findings_.require(Rule::t_rp, here(time), last_edge_, bus_.ac.t_wp);
    edge(time, Rule::t_rc);
    last_byte_out_ = time;
    awaiting_byte_ = true;
    sample(time, step.was.dq);
  }
  // In the fast modes a byte becomes valid only after RE# has risen.
  if (awaiting_byte_) sample(time, step.now.dq);
}

void StrobeDecoder::double_rate(Time time, const Step& step) {
  const bool falls = step.fell(&Pins::re_n);
  if (direction_ != Burst::out && falls) return begin(time, Burst::out);
  if (direction_ == Burst::out) {
    if (falls || step.rose(&Pins::re_n)) {
      if (edges_ == 0) findings_.require(Rule::t_rpre, here(time), began_, bus_.ac.t_rpre);
      edge(time, Rule::t_rc);
      last_byte_out_ = time;
    }
    // A die sends DQ with the edges of DQS, and repeats a status byte on both.
    if (step.fell(&Pins::dqs)) sample(time, step.was.dq);
    return;
  }
  if (step.rose(&Pins::dqs) && direction_ == Burst::none) {
    findings_.require(Rule::t_wpre, here(time), strobe_low_since_, bus_.ac.t_wpre);
    begin(time, Burst::in);
  }
  if (direction_ != Burst::in) return;
  if (step.rose(&Pins::dqs) || step.fell(&Pins::dqs)) edge(time, Rule::t_dsc);
  if (step.changed(&Pins::dqs) && step.now.dqs == "x") blur(here(time));
}

void StrobeDecoder::byte_latched(Time time) {
  if (!place_) return;
  begin(time, Burst::in);
  ++edges_;
}

void StrobeDecoder::blur(Place at) {
  if (!spans_) findings_.report(Rule::unknown_level, at, "a strobe is x or z");
  blurred_ = true;
  last_edge_ = edge_before_ = long_ago;
}

void StrobeDecoder::begin(Time time, Burst direction) {
  if (direction_ == direction) return;
  finish();
  direction_ = direction;
  began_ = time;
  edges_ = 0;
  blurred_ = awaiting_byte_ = false;
  last_edge_ = edge_before_ = long_ago;
  exited_ = Burst::none;
  page_data_ = commands_.begin_data(here(time), direction);
}

void StrobeDecoder::edge(Time time, Rule cycle_rule) {
  findings_.require(cycle_rule, here(time), edge_before_,
                    transfers(bus_.interface == hw::Interface::sdr ? 1 : 2));
  edge_before_ = last_edge_;
  last_edge_ = time;
  ++edges_;
}

void StrobeDecoder::sample(Time time, const std::string& dq) {
  const int byte = value_of(dq);
  if (byte < 0 || page_data_) return;
  awaiting_byte_ = false;
  commands_.byte_out(here(time), byte);
}

}  // namespace nandscope::tb
