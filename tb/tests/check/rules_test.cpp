// Each rule against a sequence that breaks it and no other, and legal sequences against all of them.
#include <gmock/gmock.h>

#include "tb/tests/check/case.h"

namespace nandscope::tb {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string read = "00 @0.0.1.2 30 ready ";
const std::string program = "80 @0.0.1.2 in 10 ";
const std::string busy_sibling = "60 r1.0.7.0 D0 ";
const Settings no_clear{"nand.program_clear=off"};
const Settings one_pass{"nand.one_pass=on"};

const std::vector<Case> legal{
    {"read", read + "out 05 c64 E0 out 70 =E0 00 out"},
    {"start-up", "ce:00 FF ready ce:10 90 a0 out EC a0 ready out EF a16 >02000000 ready " + read + "out"},
    {"polled queries",
     "FF 70 =E0 EC a0 70 =80 70 =E0 00 <4F4E 05 c256 E0 <4F ED a0 ready <01 05 c32 E0 <01 EE a1 70 =E0 00 "
     "<00000000"},
    {"blind waits",
     "FF +1000000 EC a0 +200000 <4F EE a1 +1000 <00000000 EF a16 >01000000 +1000 90 a32 <4F4E4649"},
    {"die's features", busy_sibling + "D5 a0 a137 >01000000 70 =E0 D4 a0 a137 +1000 <01000000"},
    {"reset in any state", "00 a0 FF ready 80 @0.0.1.2 in FF ready " + program +
                               "FF ready EF a1 >01 FF ready 05 c0 FF ready " + busy_sibling +
                               "FA r1.0.0.0 ready " + read},
    {"reset of two at work", program + busy_sibling + "FF 78 r0.0.0.0 =E0 78 r1.0.0.0 =E0 " + read},
    {"calibration", "F9 a0 +1000 D9 a1 +300 70 =E0"},
    {"78h once", program + busy_sibling + "ready 78 r0.0.0.0 =E0 70 =E0"},
    {"afresh", program + busy_sibling + "ready " + read + "70 =E0 00 out"},
    {"spare area", "80 c2108 r0.0.1.2 in 10 ready 00 c2108 r0.0.1.2 30 ready out"},
    {"partial programs", program + "ready " + program, {"nand.programs_per_page=2"}},
    {"write protect",
     "wp_n:0 +100 " + program + "70 =60 60 r0.0.1.0 D0 wp_n:1 +100 " + program + "ready wp_n:0"},
    {"jedec read",
     "60 r0.0.1.2 60 r0.1.1.2 30 ready 00 @0.1.1.2 05 c0 E0 out 60 r0.0.1.3 60 r0.1.1.3 3C ready"},
    {"jedec copyback", "60 r0.0.1.2 60 r0.1.1.2 35 ready 85 @0.0.2.0 11 +500 81 @0.1.2.0 10"},
    {"jedec status", program + busy_sibling + "F2 =80 F1 =E0 80 @0.0.1.3 in 11 +500 81 @0.1.1.3 in 10"},
    {"copyback by planes", "00 @0.0.1.2 35 ready 00 @0.1.1.7 35 ready 85 @0.0.2.0 11 +500 85 @0.1.2.0 10"},
    {"four cycles",
     "80 c0 a2 a1 in 10 ready 60 a0 a1 D0",
     {"bus.address_cycles=4", "drive.dies=1", "drive.blocks=512"}},
    {"six cycles", "00 @0.0.1.2 a0 30 ready out 78 r0.0.0.0 a0 =E0", {"bus.address_cycles=6"}},
    {"small pages",
     "50 a0 a2 a1 ready out 80 a0 a2 a1 in 10",
     {"bus.address_cycles=3", "drive.page_size=512B", "drive.dies=1", "drive.blocks=512"},
     Bus::sdr},
    {"status with RE# held",
     program + "70 +100 re_n:0 dq:10000000 +900 dq:11100000 +50 re_n:1 +200 " + read,
     {},
     Bus::sdr},
    {"status by CE#",
     program + "70 ce:11 +200 re_n:0 dq:11100000 +90 ce:10 +150 ce:11 +90 re_n:1 +90 ce:10 " + read,
     {},
     Bus::sdr},
    {"idle pins may float", "ce:11 +90 cle:x ale:x we_n:x re_n:z we_n:1 re_n:1 cle:0 ale:0 +90 ce:z0 70 =E0"},
    {"program", program + "70 =80 70 =E0 80 @0.0.1.3 in 85 c8 in 10 ready 60 r0.0.1.0 D0 ready " + program},
    {"planes", "00 @0.0.1.2 32 +500 00 @0.1.9.2 30 ready 06 @0.0.1.2 E0 out 06 @0.1.9.2 E0 out"},
    {"jedec", "60 r0.0.1.0 60 r0.1.1.0 D0 ready " + read + "00 @0.0.1.2 05 c0 E0 out"},
    {"sneak out", read + "out " + busy_sibling + "78 r0.0.0.0 =E0 05 c4 E0 out"},
    {"sneak in", "80 @0.0.1.2 in 78 r1.0.0.0 =E0 00 @1.0.0.0 30 85 @0.0.1.2 in 10"},
    {"leave by 11h", "80 @0.0.1.2 in 11 +500 85 @0.0.1.2 in 10"},
    {"other target", read + "out ce:01 60 r0.0.0.0 D0 ce:10 +200 out"},
    {"program clear", read + "80 @1.0.0.0 in 10 78 r0.0.0.0 =E0 06 @0.0.1.2 E0 out"},
    {"cache read", read + "31 ready out 00 @0.1.4.4 31 ready 06 @0.0.1.3 E0 out 3F ready 06 @0.1.4.4 E0 out"},
    {"cache program", "80 @0.0.1.0 in 15 ready 80 @0.0.1.1 in 15 ready 70 =E0 " + read},
    {"copyback", "00 @0.1.1.2 35 ready 85 @0.1.5.0 10"},
    {"suspend", program + "61 ready 70 =E4 " + read + "out D2 ready 80 @0.0.1.3 in 10"},
    {"suspend too late", program + "61 70 =E0 80 @0.0.1.3 in 10"},
    {"word line", "80 @0.0.1.3 in 1A +500 80 @0.0.1.4 in 1A +500 80 @0.0.1.5 in 10", one_pass},
    {"sdr", read + "out 05 c3 E0 out " + program + "70 =E0 60 r0.0.1.0 D0", {}, Bus::sdr},
    {"sca", read + "06 @0.0.1.2 E0 sce0 out " + busy_sibling + "sct0 78 r1.0.0.0 =E0", {}, Bus::sca},
};

const std::vector<Case> illegal{
    {"busy-die", "00 @0.0.1.2 30 00 @0.0.1.3 30"},
    {"busy-die", "00 @0.0.1.2 30 out"},
    {"busy-die", program + "70 =80 " + read},
    {"busy-die", "00 @0.0.1.2 32 00 @0.1.1.2 30"},
    {"address-range", "00 @0.0.1.63 30"},
    {"address-range", "00 @3.0.1.0 30", {"drive.dies=3"}},
    {"plane-address", "00 @0.0.1.2 32 +500 00 @0.0.2.2 30"},
    {"plane-address", "80 @0.0.1.2 in 11 +500 80 @0.1.1.3 in 10"},
    {"plane-address", "80 @0.0.1.2 in 1A +500 80 @0.0.1.3 in 10", one_pass},
    {"page-order", program + "ready 80 @0.0.1.1 in 10"},
    {"erase-before-program", program + "ready " + program},
    {"erase-before-program", program + "ready " + program + "ready " + program, {"nand.programs_per_page=2"}},
    {"busy-die", program + "90 a0"},
    {"busy-die", "FF 90 a0"},
    {"busy-die", "EE a1 <00"},
    {"busy-die", "EF a16 >01000000 " + read},
    {"busy-die", "ED a0 +100000 <00"},
    {"reset-first", "90 a0 <2C " + read},
    {"column-range", "00 c2112 r0.0.1.2 30"},
    {"column-range", "80 c2110 r0.0.1.2 in in 10"},
    {"lun-select", busy_sibling + read + "out"},
    {"lun-select", busy_sibling + read + "31"},
    {"status-contention", program + busy_sibling + "ready 70 =E0"},
    {"target-status", "EC a0 78 r0.0.0.0 =E0"},
    {"target-status", "FF 78 r1.0.0.0 =E0 " + read},
    {"no-data", read + "90 a0 <2C 05 c0 E0 out"},
    {"no-data", read + "FF ready out"},
    {"no-program", "80 @0.0.1.2 in 70 =E0 in 10"},
    {"no-program", "85 c0 in 10"},
    {"confirm", "00 @0.0.1.2 out"},
    {"cache-sequence", read + "3F"},
    {"feature-bytes", "EF a16 >010000 " + read},
    {"feature-bytes", "EF a16 >0100000000", {}, Bus::sdr},
    {"write-protect", program + "wp_n:0"},
    {"dq-contention", read + "<xxxxxx"},
    {"dq-contention", read + "<5Axxxx", {}, Bus::sdr},
    {"no-answer", program + "70 =zz " + read, {}, Bus::sdr},
    {"no-answer", read + "<zzzz"},
    {"no-answer", "70 =FF"},
    {"unknown-level", "re_n:x FF ready FF"},
    {"no-answer", "70 +100 re_n:0 re_n:1 re_n:0 +50 ce:11"},
    {"strobe-clash", "70 +100 re_n:0 dq:1 we_n:0", {}, Bus::sdr},
    {"strobe-clash", "cle:1 re_n:0", {}, Bus::sdr},
    {"unknown-level", "80 @0.0.1.2 >xxzz 10"},
    {"unknown-level", "80 @0.0.1.2 >xxzz 10", {}, Bus::sdr},
    {"unknown-level", "ce:1x 70"},
    {"unknown-level", "ale:x re_n:0"},
    {"unknown-level", "wp_n:x +100 60 r0.0.1.0 D0"},
    {"unknown-level", "rb_n:x"},
    {"tZQ", "F9 a0 +900 70 =E0"},
    {"tCR", read + "ce:11 +2000 ce:10 +100 re_n:0"},
    {"unknown-opcode", "42"},
    {"address-cycles", "00 c0 a1 a2 30"},
    {"address-cycles", "00 @0.0.1.2 a0 30"},
    {"confirm", "00 @0.0.1.2 D0"},
    {"confirm", read + "05 c0 out"},
    {"confirm", "80 @0.0.1.2 in " + read},
    {"confirm", "00 @0.0.1.2 32 +500 60 r0.1.1.0 D0"},
    {"odd-column", read + "05 c3 E0 out"},
    {"lun-select", read + busy_sibling + "06 @0.0.1.2 E0 out"},
    {"status-contention", busy_sibling + "00 @0.0.1.2 30 70 =80"},
    {"column-change", read + busy_sibling + "78 r0.0.0.0 =E0 00 out"},
    {"no-data", "06 @0.0.1.2 E0 out"},
    {"no-data", read + "06 @0.1.1.2 E0 out"},
    {"no-program", read + "in"},
    {"copyback-source", "00 @0.1.1.2 35 ready 85 @0.0.5.0 10"},
    {"copyback-source", read + "85 @0.0.5.0 10"},
    {"resume-address", "80 @0.0.1.2 in 85 @0.1.1.2 in 10"},
    {"register-cleared", read + "80 @1.0.0.0 in 10 78 r0.0.0.0 =E0 06 @0.0.1.2 E0 out", no_clear},
    {"register-cleared", "80 @0.0.1.2 in 80 @1.0.0.0 in 10 85 @0.0.1.2 in 10", no_clear},
    {"cache-sequence", "31"},
    {"cache-sequence", read + "31 ready 60 r0.0.1.0 D0"},
    {"cache-sequence", "80 @0.0.1.0 in 15 70 =C0 " + read},
    {"suspend", read + "61"},
    {"suspend", read + "D2"},
    {"suspend", program + "61 70 =E4 60 r0.0.2.0 D0"},
    {"ce-contention", "ce:00 70 =E0"},
    {"unknown-level", "ale:1 70"},
    {"unknown-level", "70 =E0 re_n:x"},
    {"data-interface", "80 @0.0.1.2 +400 dq:1 we_n:0 we_n:1", {"bus.interface=nv-ddr"}},
    {"complement", "EF a2 >04000000 ready 70 =E0"},
    {"sca-packet", "p9", {}, Bus::sca},
    {"sca-packet", "half", {}, Bus::sca},
    {"sca-frame", read + "06 @0.0.1.2 E0 out", {}, Bus::sca},
    {"sca-frame", "sce0 sce1", {}, Bus::sca},
    {"sca-frame", "sce0 sct1", {}, Bus::sca},
    {"sca-frame", read + "06 @0.0.1.2 E0 sce0 out 60 r0.0.0.0 D0", {}, Bus::sca},
};

/// A delay at ONFI's limit, and the step that takes it past.
struct Limit {
  Case script;
  Time Delays::*delay;
  Time limit;
  Time step = -ps;
  Time Delays::*other = &Delays::ch;
  Time other_value = 20 * ns;
};

const std::vector<Limit> limits{
    {{"tWC", read}, &Delays::wh, 14 * ns, -ps, &Delays::wp, 11 * ns},
    {{"tWP", read}, &Delays::wp, 11 * ns},
    {{"tWH", read}, &Delays::wh, 11 * ns},
    {{"tCS", "ce:01 70"}, &Delays::cs, 20 * ns},
    {{"tCH", "70 ce:11"}, &Delays::ch, 5 * ns},
    {{"tCEH", "70 ce:10"}, &Delays::ceh, 20 * ns},
    {{"tCALS", read}, &Delays::cals, 15 * ns},
    {{"tCALH", read}, &Delays::calh, 5 * ns},
    {{"tDS", read}, &Delays::ds, 5 * ns},
    {{"tDH", read}, &Delays::dh, 5 * ns},
    {{"tWB", program + "70 =80"}, &Delays::wb, 100 * ns},
    {{"tWB", read}, &Delays::busy, 100 * ns, +ps},
    {{"tWHR", "70 =E0"}, &Delays::whr, 80 * ns},
    {{"tWHR", read + "70 =E0 00 out"}, &Delays::to_data, 80 * ns},
    {{"tCLR", "70 =E0"}, &Delays::calh, 90 * ns, +ps},
    {{"tAR", "90 a0 <2C", {"bus.ac.t_ar=95ns"}, Bus::sdr}, &Delays::to_data, 100 * ns},
    {{"tWW", "wp_n:0 70"}, &Delays::wh, 100 * ns},
    {{"tADL", "EF a16 >01000000", {}, Bus::sdr}, &Delays::to_data, 370 * ns},
    {{"tRR", "EC a0 ready <4F"}, &Delays::rr, 20 * ns},
    {{"tRR", read + "out"}, &Delays::rr, 20 * ns},
    {{"tRHW", "70 =E0 70", {}, Bus::sdr}, &Delays::rhw, 100 * ns},
    {{"tRHW", "70 =E0 70"}, &Delays::rhw, 100 * ns, -ps, &Delays::post, 40 * ns},
    {{"tADL", program}, &Delays::to_data, 380 * ns},  // The preamble takes another 20 ns.
    {{"tADL", program, {}, Bus::sdr}, &Delays::to_data, 370 * ns},
    {{"tCCS", read + "05 c0 E0 out"}, &Delays::to_data, 400 * ns},
    {{"tCCS", "00 @0.0.1.2 35 ready 85 @0.0.5.0 in 10"}, &Delays::to_data, 380 * ns},
    // 666 MT/s stands for a cycle of 3 ns, and 28 for one of 35 ns.
    {{"tRC", read + "out"}, &Delays::high, 1500 * ps, -ps, &Delays::low, 1500 * ps},
    {{"tRC", read + "out", {"bus.rate=28", "bus.ac.t_calh=5ns"}, Bus::sdr},
     &Delays::high,
     18 * ns,
     -ps,
     &Delays::low,
     17 * ns},
    {{"tRC", read + "out", {"bus.rate=400"}}, &Delays::high, 2500 * ps, -ps, &Delays::low, 2500 * ps},
    {{"tRC", read + "out", {}, Bus::sdr}, &Delays::high, 13 * ns, -ps, &Delays::low, 12 * ns},
    {{"tDSC", program, {"bus.rate=400"}}, &Delays::high, 2500 * ps, -ps, &Delays::low, 2500 * ps},
    {{"tRP", read + "out", {}, Bus::sdr}, &Delays::low, 12 * ns},
    {{"tREH", read + "out", {}, Bus::sdr}, &Delays::high, 10 * ns},
    {{"tRPRE", read + "out"}, &Delays::pre, 15 * ns},
    {{"tRPST", read + "out", {"bus.rate=400"}}, &Delays::post, 27500 * ps, -ps},
    {{"tRPSTH", read + "out"}, &Delays::post_hold, 15 * ns},
    {{"tWPRE", program}, &Delays::pre, 15 * ns},
    {{"tWPST", program}, &Delays::post, 6500 * ps},
    {{"tWPSTH", program}, &Delays::post_hold, 25 * ns},
    {{"tCK", read + "out", {}, Bus::clocked}, &Delays::clock, 10 * ns},
    {{"tDQSS", program, {}, Bus::clocked}, &Delays::dqss, 7500 * ps},
    {{"tDQSS", program, {}, Bus::clocked}, &Delays::dqss, 12500 * ps, +ps},
    {{"tCACI", read, {}, Bus::sca}, &Delays::ca_edge, 2 * ns},
};

TEST(Rules, AReadAfterAResetNeedsNo00h) {
  const Checked checked = check({"start-up", "FF ready @0.0.1.2 30 ready out"});
  EXPECT_THAT(checked.findings, IsEmpty());
  EXPECT_THAT(checked.listing, testing::Contains(HasSubstr("block 1 page 2")));
}

TEST(Rules, TheLineMayFallInTheInstantOfItsConfirm) {
  Delays delays;
  delays.busy = 0;
  EXPECT_THAT(check({"", read + "out " + read}, delays).findings, IsEmpty());
}

TEST(Rules, TheFirstCommandCountsThoughWeWasLowFromTheStart) {
  std::string pins = pin_script("FF ready 70 =E0");
  pins.replace(pins.find("b1 we_n"), 2, "b0");
  WaveformCheck options;
  options.power_on = true;
  const Scratch scratch;
  const Checked checked(Scratch::write("pins.vcd", pins), described_part, options);
  EXPECT_THAT(checked.findings, IsEmpty());
  EXPECT_THAT(checked.listing.at(0), HasSubstr("FFh"));
}

TEST(Rules, LegalSequencesPass) {
  for (const Case& script : legal) EXPECT_THAT(check(script).findings, IsEmpty()) << script.rule;
}

TEST(Rules, EachBadSequenceFiresItsRuleAloneAndOnce) {
  for (const Case& script : illegal) {
    EXPECT_THAT(check(script).findings, ElementsAre(HasSubstr(' ' + script.rule + ": "))) << script.words;
  }
}

TEST(Rules, EachDelayPassesAtItsLimitAndFiresJustPastIt) {
  for (const Limit& row : limits) {
    Delays delays;
    delays.cals = delays.ds = 15 * ns;
    delays.calh = delays.dh = 5 * ns;
    delays.*row.other = row.other_value;
    delays.*row.delay = row.limit;
    EXPECT_THAT(check(row.script, delays).findings, IsEmpty()) << row.script.rule;
    delays.*row.delay += row.step;
    EXPECT_THAT(check(row.script, delays).rules, ElementsAre(row.script.rule));
  }
}

/// Of the clocked NV-DDR at 100 MHz: the clocks that each rule needs.
const std::vector<std::tuple<std::string, int Delays::*, int>> clock_limits{
    {"tCAD", &Delays::cad, 3}, {"tWRCK", &Delays::wrck, 2}, {"tCKWR", &Delays::ckwr, 4}};

TEST(Rules, EachCountOfClocksPassesAtItsLimitAndFiresBelowIt) {
  for (const auto& [rule, count, limit] : clock_limits) {
    Delays delays;
    const Case script{rule, read + "out", {}, Bus::clocked};
    delays.*count = limit;
    EXPECT_THAT(check(script, delays).findings, IsEmpty()) << rule;
    delays.*count = limit - 1;
    EXPECT_THAT(check(script, delays).rules, ElementsAre(rule));
  }
}

TEST(Rules, AllHaveATest) {
  std::set<std::string> tested{"bus-overlap"};  // Only bus events can break it: see below.
  for (const Case& script : illegal) tested.insert(script.rule);
  for (const auto& row : clock_limits) tested.insert(std::get<0>(row));
  for (const Limit& row : limits) tested.insert(row.script.rule);
  for (std::size_t rule = 0; rule < rule_count; ++rule) {
    EXPECT_EQ(tested.count(rule_table[rule].name), bus_rules()[rule]) << rule_table[rule].name;
  }
}

TEST(Rules, UnderPaperTimingOnlyTheDiesRulesApply) {
  Delays hasty;
  hasty.wb = hasty.whr = 30 * ns;
  const Scratch scratch;
  const std::string ours = "$comment nandscope-settings bus.timing=paper $end " +
                           pin_script(program + "70 =80 " + read, Bus::ddr, hasty) +
                           "$comment nandscope-end $end";
  EXPECT_THAT(Checked(Scratch::write("pins.vcd", ours)).rules, ElementsAre("busy-die"));
}

}  // namespace
}  // namespace nandscope::tb
