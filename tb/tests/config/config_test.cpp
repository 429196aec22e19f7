#include "tb/config/config.h"

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tb/config/presets.h"
#include "tb/config/reference.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::tb {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string refusal_of(const std::vector<std::string>& settings) {
  return refusal([&] { load_config({}, settings); });
}

std::string refusal_of_file(const std::string& text) {
  const Scratch scratch;
  return refusal([&] { load_config({Scratch::write("my.toml", text)}); });
}

TEST(Presets, IcsEqualsTheDefaults) { EXPECT_EQ(to_toml(load_config({"ics"})), to_toml(Config())); }

TEST(Presets, AllAreValidUnderBothTimings) {
  ASSERT_GE(presets().size(), 10);
  for (const EmbeddedFile& preset : presets()) {
    EXPECT_NO_THROW(load_config({std::string(preset.stem())})) << preset.name;
    EXPECT_NO_THROW(load_config({std::string(preset.stem())}, {"bus.timing=onfi"})) << preset.name;
  }
}

TEST(Config, ARefusalGivesValuesThatWouldDo) {
  const std::pair<const char*, std::string> cases[] = {
      {"pm9a3", "drive.channels=6"},    {"tlc", "drive.pages=1000"},   {"tlc", "ftl.superblock=7"},
      {"tlc", "ftl.copyback=true"},     {"sdr0", "bus.rate=100"},      {"ics", "ftl.spare=0"},
      {"ics", "drive.page_size=1000B"}, {"ics", "drive.capacity=5TB"}, {"ics", "stream.a.start=2TiB"}};
  for (const auto& each : cases) {
    const std::string message = refusal([&] { load_config({each.first}, {each.second}); });
    std::vector<std::string> settings = absl::StrSplit(message, " --set ");
    ASSERT_GT(settings.size(), 1) << message;
    settings[0] = each.second;
    EXPECT_NO_THROW(load_config({each.first}, settings)) << message;
  }
  EXPECT_THAT(refusal([] { load_config({"tlc"}, {"ftl.superblock=7"}); }),
              testing::EndsWith("This would do: --set ftl.superblock=8"));
}

TEST(Config, TheReferencePageIsCurrent) {
  EXPECT_TRUE(contents(NANDSCOPE_SOURCE_DIR "/docs/keys.md") == keys_as_markdown())
      << "Run: build/nandscope list keys --markdown > docs/keys.md";
}

TEST(Config, LaterFilesAndThenSettingsWin) {
  const Scratch scratch;
  const std::string file = Scratch::write("my.toml", "bus.rate = 400\n[drive]\nways = 2\ndies = 3\n");
  const hw::Config hardware = load_config({"slc", file}, {"drive.ways=5", "drive.ways=6"}).hardware;
  EXPECT_EQ(hardware.nand.bits_per_cell, 1);
  EXPECT_EQ(hardware.bus.rate, 400);
  EXPECT_EQ(hardware.geometry.dies, 3);
  EXPECT_EQ(hardware.geometry.ways, 6);
}

TEST(Config, ValuesAreReadAsPeopleTypeThem) {
  const Config config =
      load_config({"ICS"}, {"Controller.Scheme = WOCS", "ftl.allocation=pcwd", "controller.rb=Off",
                            "bus.timing=\"ONFI\"", "bus.interface=nv_ddr", "trace.time_unit=us",
                            "nand.t_read=[\"1us\", 2 us, 3us]", "nand.t_prog=1ms,2ms,3ms"});
  EXPECT_EQ(config.hardware.controller.scheme, "wocs");
  EXPECT_EQ(config.ftl.allocation, "PCWD");
  EXPECT_FALSE(config.hardware.controller.rb);
  EXPECT_EQ(config.hardware.bus.timing, hw::TimingModel::onfi);
  EXPECT_EQ(config.trace.time_unit, us);
  EXPECT_THAT(config.hardware.nand.t_read, ElementsAre(us, 2 * us, 3 * us));
  EXPECT_THAT(config.hardware.nand.t_prog, ElementsAre(ms, 2 * ms, 3 * ms));
}

TEST(Config, MistakesNameTheKeyAndTheMend) {
  EXPECT_THAT(refusal_of({"drive.chanels=2"}), HasSubstr("Did you mean 'drive.channels'?"));
  EXPECT_THAT(refusal_of({"ftl.gc=gredy"}), AllOf(HasSubstr("ftl.gc"), HasSubstr("Did you mean 'greedy'?")));
  EXPECT_THAT(refusal_of({"nand.t_erase=3500"}), AllOf(HasSubstr("nand.t_erase"), HasSubstr("no unit")));
  EXPECT_THAT(refusal_of({"drive.ways=0"}), HasSubstr("the least is 1"));
  EXPECT_THAT(refusal_of({"drive.blocks=4294967297"}), HasSubstr("too large"));
  EXPECT_THAT(refusal_of({"workload.reads=70"}), HasSubstr("the most is 1"));
  EXPECT_THAT(refusal_of({"nand.ispp.t_read=1us"}), HasSubstr("expected 3 values"));
  EXPECT_THAT(refusal_of({"bus.rate"}), HasSubstr("KEY=VALUE"));
  EXPECT_THAT(refusal_of({"stream.a.raeds=1"}), HasSubstr("Did you mean 'stream.a.reads'?"));
  EXPECT_THAT(refusal_of({"stream.-a.reads=1"}), HasSubstr("letters and digits"));
}

TEST(Config, KeysMustAgree) {
  EXPECT_THAT(refusal_of({"nand.bits_per_cell=2"}), HasSubstr("nand.t_read"));
  EXPECT_THAT(refusal_of({"ftl.spare=0"}), HasSubstr("ftl.spare"));
  EXPECT_THAT(refusal_of({"workload.span=2TiB"}), HasSubstr("past the drive"));
  EXPECT_THAT(refusal_of({"stream.a.span=1KiB"}), HasSubstr("stream.a.size"));
  EXPECT_THAT(refusal_of({"workload.trims=0.6", "workload.flushes=0.6"}), HasSubstr("more than 1"));
  EXPECT_THAT(refusal_of({"host.warmup=100000"}), HasSubstr("leaves none"));
  EXPECT_THAT(refusal_of({"workload.rate=0.001"}), HasSubstr("days"));
}

TEST(Config, MistakesInAFileGiveItsLine) {
  EXPECT_THAT(refusal_of_file("[bus]\n\nrat = 400\n"),
              AllOf(HasSubstr("my.toml:3"), HasSubstr("'bus.rate'")));
  EXPECT_THAT(refusal_of_file("[nand]\nt_prog = 700us\n"),
              AllOf(HasSubstr("my.toml:2"), HasSubstr("quotes")));
  EXPECT_THAT(refusal_of_file(""), HasSubstr("my.toml is empty"));
  EXPECT_THAT(refusal_of_file("[[stream]]\nreads = 1\n"), HasSubstr("single brackets"));
  EXPECT_THAT(refusal([] { load_config({"missing.toml"}); }), HasSubstr("cannot read missing.toml"));
  EXPECT_THAT(refusal([] { load_config({"."}); }), HasSubstr("cannot read ."));
  EXPECT_THAT(refusal([] { load_config({"mqsin"}); }), HasSubstr("Did you mean 'mqsim'?"));
}

TEST(Config, StreamsInheritFromTheWorkloadWhateverTheOrder) {
  const Scratch scratch;
  const std::string file = Scratch::write("my.toml", "[stream.b]\nsize = '8KiB'\n[stream.a]\n");
  const auto streams = streams_of(load_config({file}, {"workload.size=32KiB", "workload.requests=7"}));
  ASSERT_EQ(streams.size(), 2);
  EXPECT_EQ(streams[1].name, "a");
  EXPECT_EQ(streams[1].workload.size.least(), 32 * KiB);
  EXPECT_EQ(streams[0].workload.size.least(), 8 * KiB);
  EXPECT_EQ(streams[1].workload.requests, 7);
}

TEST(Config, TheEffectiveTomlLoadsBack) {
  const Scratch scratch;
  const Config config = load_config({"tlc", "sata"}, {"stream.a.rate=1e9", "stream.a.trace=a \"b\"\\c\t.csv",
                                                      "nand.erase_fail_rate=1e-7", "bus.ac.t_wc=12.5ns"});
  const nlohmann::ordered_json json = to_json(config);
  EXPECT_EQ(to_json(load_config({Scratch::write("all.toml", to_toml(config))})), json);
  EXPECT_EQ(json["bus"]["ac"]["t_wc"], "12500ps");
  EXPECT_EQ(json["drive"]["planes"], 4);
  EXPECT_EQ(json["stream"]["a"]["trace"], "a \"b\"\\c\t.csv");
}

}  // namespace
}  // namespace nandscope::tb
