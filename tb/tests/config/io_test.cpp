#include <gmock/gmock.h>

#include "hw/base/random.h"
#include "tb/io/located.h"
#include "tb/io/names.h"
#include "tb/io/output_set.h"
#include "tb/io/quantity.h"
#include "tb/io/words.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::tb {
namespace {

using testing::HasSubstr;

TEST(Quantity, SpellingsOfOneValueAgree) {
  for (const char* text : {"80us", "80 US", " 80µs ", "0.08ms", "80_000ns", "8e-5s", "80usec"}) {
    EXPECT_EQ(parse_time(text), 80 * us) << text;
  }
  for (const char* text : {"16KiB", "16k", "16 KB", "16384B", "0.015625MiB"})
    EXPECT_EQ(parse_size(text), 16384) << text;
  for (const char* text : {"1000000", "1_000_000", "1e6", "1M", "1000k"})
    EXPECT_EQ(parse_count(text), 1000000) << text;
  EXPECT_EQ(parse_number("7%"), 0.07);
  EXPECT_EQ(parse_bandwidth("0.6 gb/s"), 600'000'000);
  EXPECT_EQ(parse_time("0"), 0);
}

TEST(Quantity, AWeekIsExactToThePicosecond) { EXPECT_EQ(parse_time("604800.000000000001s"), 7 * day + 1); }

TEST(Quantity, RefusesWhatItCannotKnow) {
  EXPECT_THAT(refusal([] { parse_time("80"); }), HasSubstr("has no unit"));
  EXPECT_THAT(refusal([] { parse_size("4096"); }), HasSubstr("has no unit"));
  EXPECT_THAT(refusal([] { parse_time("-1us"); }), HasSubstr("negative"));
  EXPECT_THAT(refusal([] { parse_time("200d"); }), HasSubstr("too large"));
  EXPECT_THAT(refusal([] { parse_count("2.5"); }), HasSubstr("whole number"));
  for (const char* text : {"", "nan", "inf", "1,5", "4KiB", "eight"})
    EXPECT_THROW(parse_number(text), InputError) << text;
}

TEST(Quantity, FormattedValuesParseBack) {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const std::uint64_t value = random.next() >> (1 + random.below(63));
    EXPECT_EQ(parse_time(format_time(value)), value);
    EXPECT_EQ(parse_size(format_size(value)), value);
    EXPECT_EQ(parse_bandwidth(format_bandwidth(value >> 20)), value >> 20);
  }
  EXPECT_EQ(format_time(3500 * us), "3500us");
  EXPECT_EQ(readable_count(1002003), "1,002,003");
  EXPECT_EQ(readable_number(0.12345), "0.123");
  EXPECT_EQ(readable_number(1234.6), "1,235");
  EXPECT_EQ(readable_share(0.12345), "12.3%");
  EXPECT_EQ(readable_time(12345), "12.3 ms");
}

TEST(Names, SuggestsOnlyWhatIsClose) {
  const std::vector<std::string> names{"bus.rate", "drive.channels", "controller.scheme"};
  EXPECT_EQ(nearest_name("drive.chanels", names), "drive.channels");
  EXPECT_EQ(nearest_name("scheme", names), "controller.scheme");
  EXPECT_EQ(nearest_name("nand.rate", names), "bus.rate");
  EXPECT_EQ(nearest_name("temperature", names), "");
}

TEST(OutputFile, ReplacesTheOldFileOnlyOnCommit) {
  const Scratch scratch;
  Scratch::write("out", "old");
  OutputFile("out").write("abandoned");
  EXPECT_EQ(contents("out"), "old");
  EXPECT_EQ(scratch.files(), 1);

  OutputFile file("out");
  file.write("new");
  EXPECT_EQ(contents("out"), "old");
  file.commit();
  EXPECT_EQ(contents("out"), "new");
  EXPECT_EQ(scratch.files(), 1);
}

TEST(OutputFile, WritesThroughALink) {
  const Scratch scratch;
  std::filesystem::create_symlink(Scratch::write("real", "old"), "link");
  OutputFile("link").commit();
  EXPECT_TRUE(std::filesystem::is_symlink("link"));
  EXPECT_EQ(contents("real"), "");
}

TEST(OutputSet, RefusesBadPathsAtOnce) {
  const Scratch scratch;
  OutputSet outputs({Scratch::write("trace", "data")});
  outputs.open("first");
  outputs.open("-");
  EXPECT_THAT(refusal([&] { outputs.open("./trace"); }), HasSubstr("already an input"));
  EXPECT_THAT(refusal([&] { outputs.open("first"); }), HasSubstr("already an input or output"));
  EXPECT_THAT(refusal([&] { outputs.open("/dev/stdout"); }), HasSubstr("only one"));
  EXPECT_THAT(refusal([&] { outputs.open("no/such/folder"); }), HasSubstr("cannot write no/such/folder"));
  EXPECT_THAT(refusal([&] { outputs.open("."); }), HasSubstr("directory"));
}

TEST(OutputSet, AFullDiskLeavesNoOutput) {
  const Scratch scratch;
  {
    OutputSet outputs({});
    outputs.open("good")->write("text");
    outputs.open("/dev/full")->write("text");
    EXPECT_THROW(outputs.commit(), RunError);
  }
  EXPECT_EQ(scratch.files(), 0);
}

TEST(Words, ASettingSplitsAtItsFirstEquals) {
  EXPECT_THAT(split_at_equals(" a.b = c=d ", ""), testing::Pair("a.b", "c=d"));
  EXPECT_EQ(refusal([] { located("--set", [] { split_at_equals("a.b", "KEY=VALUE"); }); }),
            "--set: 'a.b' has no '=': expected KEY=VALUE");
}

}  // namespace
}  // namespace nandscope::tb
