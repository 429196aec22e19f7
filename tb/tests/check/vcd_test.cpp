// Reading other tools' files.
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "tb/monitors/decode/vcd/fst.h"
#include "tb/tests/check/checked.h"
#include "tb/tests/check/pin_script.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::tb {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string source_dir = NANDSCOPE_SOURCE_DIR;

class Vcd : public testing::Test {
 protected:
  static Checked check(const std::string& text, const std::vector<std::string>& map = {}, Time from = 0) {
    WaveformCheck options;
    options.from = from;
    for (const std::string& line : map) options.map.add(line);
    return Checked(Scratch::write("a.vcd", text), described_part, options);
  }
  static std::string refusal_of(const std::string& text, const std::vector<std::string>& map = {}) {
    return refusal([&] { check(text, map); });
  }
  std::string changed(const std::string& from, const std::string& to) const {
    return absl::StrReplaceAll(good, {{from, to}});
  }

  Scratch scratch;
  std::string good = pin_script("00 @1.0.5.2 30 ready out 70 =E0");
  std::vector<std::string> expected = check(good).listing;
};

TEST_F(Vcd, IcarusVerilogsDumpIsDecodedAndItsFaultFound) {
  if (std::system("command -v iverilog >/dev/null") != 0) GTEST_SKIP() << "iverilog is not installed";
  const std::string rtl = source_dir + "/waveforms/rtl/";
  const std::vector<std::string> sdr1{"sdr1", "drive.planes=2", "drive.pages=64"};
  WaveformCheck options;
  options.map.add_file(rtl + "pins.txt");
  ASSERT_EQ(std::system(("iverilog -o sim '" + rtl + "sdr_host.v' && vvp sim >log").c_str()), 0);
  const Checked careful("sdr_host.vcd", sdr1, options);
  EXPECT_THAT(careful.findings, IsEmpty());
  EXPECT_THAT(
      careful.listing,
      ElementsAre("tb.nand_cen[1] FFh reset", HasSubstr("80h program plane 0 block 5 page 3 column 0"),
                  HasSubstr("data in, 4 bytes"), HasSubstr("10h"), HasSubstr("70h"), HasSubstr("status E0h"),
                  HasSubstr("00h read plane 0 block 5 page 3"), HasSubstr("30h"),
                  HasSubstr("data out, 4 bytes")));

  ASSERT_EQ(std::system("vvp sim +hasty >log"), 0);
  // WE# is high for 20 ns before the host's own wait of 25.5 ns.
  EXPECT_THAT(Checked("sdr_host.vcd", sdr1, options).findings,
              ElementsAre(AllOf(HasSubstr("tWHR"), HasSubstr("45.5 ns"))));
}

TEST_F(Vcd, LayoutCaseAndOtherSignalsChangeNothing) {
  ASSERT_EQ(expected.size(), 6);
  for (const std::string& text :
       {changed("\n", "\r\n"), "\xEF\xBB\xBF" + good, changed("\n", " "), changed(" $end", "\n\t$end\n"),
        changed("cle $end", "CLE $end"), changed("b1 rb_n", "Zrb_n"), changed("b0 cle", "Lcle"),
        changed("b1 cle", "Hcle"), changed("dq $end", "dq[7:0] $end"), changed("1ps", "1 PS"),
        changed("$upscope", "$var real 64 % volts $end $var string 1 & note $end $upscope") +
            "r1.8 % sidle &",
        changed("$upscope", "$scope module dut $end $var wire 1 we_n we_n $end $upscope $end $upscope")}) {
    EXPECT_EQ(check(text).listing, expected);
  }
}

TEST_F(Vcd, AValueMayStandFarAboveItsCode) {
  const std::string gap(300 * KiB, '\n');  // More than is read at once.
  EXPECT_EQ(check(changed(" dq\n", " " + gap + "dq\n")).listing, expected);
}

TEST_F(Vcd, TimesAreScaled) {
  EXPECT_EQ(check(changed("1ps", "10ns")).times.at(1), 10000 * check(good).times.at(1));
  EXPECT_EQ(check(changed("1ps", "100fs")).times.at(1), check(good).times.at(1) / 10);
}

TEST_F(Vcd, PinsAreFoundByAMap) {
  const std::string renamed = changed("we_n $end", "wen $end $var wire 2 ce spare [1:0] $end");
  EXPECT_THAT(refusal_of(renamed), HasSubstr("--signal we_n=NAME"));
  EXPECT_EQ(check(renamed, {"WE_N = \"TB.wen\""}).listing, expected);
  EXPECT_EQ(check(renamed, {"we_n=wen", "dq=dq[3:0],dq[4],dq[7:5]"}).listing, expected);
  EXPECT_THAT(check(renamed, {"we_n=wen", "ce_n=spare[0]"}).listing.at(0), HasSubstr("tb.spare[0].die1 00h"));
  EXPECT_THAT(refusal_of(renamed, {"we_n=nosuch"}), HasSubstr("no signal is named 'nosuch'"));
  EXPECT_THAT(refusal_of(good, {"dq=dq[3:0]"}), HasSubstr("dq has 4 bits"));
  EXPECT_THAT(refusal_of(good, {"wen=x"}), HasSubstr("we_n"));
  const std::string twins =
      changed("$enddef", "$scope module other $end $var wire 1 ! cle $end $upscope $end $enddef");
  EXPECT_THAT(refusal_of(twins, {"cle=cle"}), HasSubstr("give the full name"));
}

TEST_F(Vcd, AnExactNameWinsOverOneInAnotherCase) {
  const std::string twins = changed("$var wire 1 ale", "$var wire 1 ! CLE $end $var wire 1 ale");
  EXPECT_EQ(check(twins).listing, expected);
  EXPECT_EQ(check(twins, {"cle=tb.cle"}).listing, expected);
  EXPECT_NE(check(twins, {"cle=CLE"}).listing, expected);
  EXPECT_THAT(refusal_of(twins, {"cle=Cle"}), HasSubstr("'tb.CLE' or 'tb.cle'"));
}

TEST_F(Vcd, PinsCanBeInvertedOrTiedOffAndTheSummarySaysWhich) {
  const std::string busy = absl::StrReplaceAll(good, {{"b0 rb_n", "b1 rb_n"}, {"b1 rb_n", "b0 rb_n"}});
  const Checked inverted = check(busy, {"rb_n=!rb_n", "ce_n=0", "wp_n=~0", "dq=dq[6:0],dq[7]"});
  EXPECT_THAT(inverted.findings, IsEmpty());
  EXPECT_EQ(inverted.listing.size(), expected.size());
  EXPECT_THAT(inverted.text, AllOf(HasSubstr("rb_n = !tb.rb_n"), HasSubstr("ce_n = tied to 0"),
                                   HasSubstr("wp_n = tied to 1"), HasSubstr("dq   = tb.dq[7:0]")));
  EXPECT_THAT(check(busy).findings, testing::Not(IsEmpty()));
  EXPECT_THAT(refusal_of(good, {"we_n=1"}), HasSubstr("cannot be tied off"));
}

TEST_F(Vcd, RegistersMayStartAtZeroOrX) {
  for (const std::string level : {"0", "x"}) {
    const std::string start = absl::StrReplaceAll("#0 b@ ce @we_n @re_n @rb_n #15000\n", {{"@", level}});
    const Checked checked = check(absl::StrReplaceAll(
        changed("#0\n", ""), {{"$enddefinitions $end\n", "$enddefinitions $end\n" + start}}));
    EXPECT_THAT(checked.findings, IsEmpty());
    EXPECT_EQ(checked.listing, expected);
  }
}

TEST_F(Vcd, SigroksSamplingPeriodIsTheTolerance) {
  Delays delays;
  delays.whr = 70 * ns;
  const std::string hasty = pin_script("70 =E0", Bus::ddr, delays);
  const auto sampled_at = [&](const std::string& rate) {
    return check("META samplerate: 1\n$comment Acquisition with 14/16 channels at " + rate + " $end\n" +
                 hasty);
  };
  EXPECT_THAT(sampled_at("100 MHz").findings, IsEmpty());
  EXPECT_THAT(sampled_at("125 MHz").rules, ElementsAre("tWHR"));
}

TEST_F(Vcd, ALogicAnalysersCaptureMayStartAnywhere) {
  const std::string midway = pin_script("out 05 c0 E0 out");
  EXPECT_THAT(check(midway).rules, ElementsAre("no-data"));
  EXPECT_THAT(check("$comment Acquisition with 14/16 channels at 1 GHz $end\n" + midway).findings, IsEmpty());
}

TEST_F(Vcd, AnFstIsReadAsItsVcd) {
  if (std::system("command -v vcd2fst >/dev/null") != 0) GTEST_SKIP() << "GTKWave is not installed";
  Scratch::write("a.vcd", good);
  ASSERT_EQ(std::system("vcd2fst a.vcd 'a b.fst' >log && head -c 400 'a b.fst' >cut.fst"), 0);
  Traffic traffic;
  const auto count = [&](VcdReader& vcd) {
    WaveformCheck options;
    options.on_finding = [](const Finding& finding, const std::string&) { ADD_FAILURE() << finding.detail; };
    traffic = options.run(vcd, config_for(vcd, {}, described_part)).traffic;
  };
  read_waveform("a b.fst", count);
  EXPECT_EQ(traffic.commands, 3);
  EXPECT_THAT(refusal([&] { read_waveform("cut.fst", count); }),
              HasSubstr("cut.fst: fst2vcd cannot read it"));
  EXPECT_THAT(refusal([&] { read_waveform("none.fst", count); }), HasSubstr("none.fst: cannot open it"));
}

TEST_F(Vcd, ASigrokSessionIsNamedWithTheWayToAVcd) {
  EXPECT_THAT(refusal([] { read_waveform("a.sr", {}); }), HasSubstr("sigrok-cli -i a.sr -O vcd -o a.vcd"));
}

TEST_F(Vcd, NoRuleRestsOnWhatWasNotSeen) {
  for (Time from = 0; from < 4 * us; from += 7 * ns)
    EXPECT_THAT(check(good, {}, from).findings, IsEmpty()) << from;
  const std::string twice = pin_script("00 @0.0.5.2 30 +9000 00 @0.0.5.2 30");
  EXPECT_THAT(check(twice).rules, ElementsAre("busy-die"));
  const std::size_t pause = twice.find("#9");
  EXPECT_THAT(check(twice.substr(0, pause) + "$dumpoff xcle xwe_n $end #8000000 $dumpon 0cle 1we_n $end " +
                    twice.substr(pause))
                  .rules,
              IsEmpty());
}

TEST_F(Vcd, AForeignOrDamagedFileIsRefusedWithItsLine) {
  EXPECT_THAT(refusal_of(""), HasSubstr("not a VCD"));
  EXPECT_THAT(refusal_of("time,op\n1,2\n"), HasSubstr("a.vcd:1: this is not a VCD"));
  EXPECT_THAT(refusal_of(std::string("\0\0\1I", 4)), HasSubstr("binary"));
  EXPECT_THAT(refusal_of(good.substr(0, 100)), HasSubstr("cut off"));
  EXPECT_THAT(refusal_of(good + "#12"), HasSubstr("time goes back"));
  EXPECT_THAT(refusal_of(good + "b10"), HasSubstr("cut off"));
  EXPECT_THAT(refusal_of(good + "1?"), HasSubstr("no $var declares"));
  EXPECT_THAT(refusal_of(good + "#9000000000000000000"), HasSubstr("100 days"));
  EXPECT_THAT(refusal_of(changed("$timescale 1ps $end", "")), HasSubstr("no $timescale"));
  EXPECT_THAT(refusal_of(changed("wire 2 ce ce_n [1:0]", "wire 4000000000 ce ce_n")), HasSubstr("too wide"));
}

TEST_F(Vcd, OurOwnFileIsRefusedWhereverItIsCut) {
  for (const char* name : {"ddr", "sdr", "sca"}) {
    const std::string whole = contents(source_dir + "/tb/tests/check/samples/" + name + ".vcd");
    EXPECT_THAT(Checked(Scratch::write("a.vcd", whole)).findings, IsEmpty());
    for (std::size_t size = 0; size < whole.size() - 1; size += 97)
      EXPECT_THAT(refusal([&] { Checked(Scratch::write("a.vcd", whole.substr(0, size))); }),
                  HasSubstr("a.vcd:"));
  }
}

}  // namespace
}  // namespace nandscope::tb
