#include "tb/check/pins/cycle_decoder.h"

namespace nandscope::tb {
namespace {

class LatchDecoder : public CycleDecoder, ChannelParts {
 public:
  explicit LatchDecoder(const ChannelParts& parts)
      : ChannelParts(parts), enable_changed_(targets, long_ago), in_step_(from_power_on) {}

  // An edge samples the levels from before its instant, so whatever changes with it has no hold time.
  void step(Time time, const Step& step) override {
    if (step.changed(&Pins::we_n)) write_enable(time, step);
    if (step.changed(&Pins::cle) || step.changed(&Pins::ale)) {
      findings.require(Rule::t_calh, {time, latched_target_}, latched_, bus.ac.t_calh);
      kind_changed_ = time;
    }
    if (step.changed(&Pins::dq)) {
      findings.require(Rule::t_dh, {time, latched_target_}, latched_, bus.ac.t_dh);
      dq_changed_ = time;
    }
    if (step.changed(&Pins::ce_n)) chip_enable(time, step);
    route_strobes(time, step);
  }

 private:
  void chip_enable(Time time, const Step& step) {
    for (std::uint32_t target = 0; target < targets; ++target) {
      if (step.was.ce_n[target] == step.now.ce_n[target]) continue;
      if (step.fell(&Pins::ce_n, target)) {
        findings.require(Rule::t_ceh, {time, target}, enable_changed_[target], bus.ac.t_ceh);
      } else if (target == latched_target_) {
        findings.require(Rule::t_ch, {time, target}, latched_, bus.ac.t_ch);
      }
      enable_changed_[target] = time;
    }
  }

  void write_enable(Time time, const Step& step) {
    const bool fell = step.fell(&Pins::we_n);
    const std::size_t first = (fell ? step.now : step.was).ce_n.find('0');
    const Place at{time, static_cast<std::uint32_t>(first)};
    if (first == std::string::npos) {
      if (fell) fell_ = time;
    } else if (fell) {
      findings.require(Rule::t_wc, at, fell_, bus.ac.t_wc);
      findings.require(Rule::t_wh, at, latched_, bus.ac.t_wh);
      findings.require(Rule::t_rhw, at, strobes.last_byte_out(), bus.ac.t_rhw);
      fell_ = time;
    } else if (step.rose(&Pins::we_n)) {
      latch(at, step.was);
    } else if (step.now.we_n == "x" || step.now.we_n == "z") {
      strobes.blur(at);
    }
  }

  void latch(Place at, const Pins& pins) {
    const bool command = pins.cle == "1";
    const bool address = pins.ale == "1";
    const bool data = pins.cle == "0" && pins.ale == "0";
    if (data && bus.interface != hw::Interface::sdr) return;
    findings.require(Rule::t_wp, at, fell_, bus.ac.t_wp);
    findings.require(Rule::t_cals, at, kind_changed_, bus.ac.t_cals);
    findings.require(Rule::t_ds, at, dq_changed_, bus.ac.t_ds);
    latched_ = at.time;
    latched_target_ = at.target;

    const int byte = value_of(pins.dq);
    if (!data && (command == address || value_of(pins.cle + pins.ale) < 0 || byte < 0)) {
      return findings.report(Rule::unknown_level, at,
                             "WE# rises with CLE " + pins.cle + ", ALE " + pins.ale + " and DQ " +
                                 std::string(pins.dq.rbegin(), pins.dq.rend()));
    }
    // A command such as reset may go to several targets at once.
    for (; at.target < targets; ++at.target) {
      if (pins.ce_n[at.target] != '0') continue;
      findings.require(Rule::t_cs, at, enable_changed_[at.target], bus.ac.t_cs);
      if (command) commands.command(at, fell_ == long_ago ? at.time : fell_, byte);
      if (address) commands.address(at, byte);
    }
    if (data) strobes.byte_latched(at.time);
  }

  void route_strobes(Time time, const Step& step) {
    const Pins& pins = step.now;
    const std::size_t first = pins.ce_n.find('0');
    if (first == std::string::npos || pins.cle != "0" || pins.ale != "0") {
      in_step_ = true;
      return strobes.disconnect(time);
    }
    if (!in_step_) return;
    const Place at{time, static_cast<std::uint32_t>(first)};
    strobes.connect(at);
    if (step.fell(&Pins::re_n) && pins.ce_n.rfind('0') != first) {
      findings.report(Rule::ce_contention, at, "RE# falls while several CE# are low");
    }
  }

  std::vector<Time> enable_changed_;
  bool in_step_;                  // A waveform may start inside a burst.
  Time kind_changed_ = long_ago;  // CLE or ALE.
  Time dq_changed_ = long_ago;
  Time fell_ = long_ago;
  Time latched_ = long_ago;
  std::uint32_t latched_target_ = 0;
};

}  // namespace

std::unique_ptr<CycleDecoder> make_latch_decoder(const ChannelParts& parts) {
  return std::make_unique<LatchDecoder>(parts);
}

}  // namespace nandscope::tb
