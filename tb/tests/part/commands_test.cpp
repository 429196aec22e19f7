// Each command, on each kind of bus.
#include <gmock/gmock.h>

#include "hw/base/random.h"
#include "tb/tests/part/host.h"

namespace nandscope::tb {
namespace {

using testing::ElementsAre;

constexpr int passed = 0xe0;
constexpr auto row_at = PinHost::row;

/// The test fails if the checker finds anything.
class PartCommands : public testing::TestWithParam<const char*> {
 protected:
  PinHost& part(const std::string& config = "") {
    const bool clocked = GetParam() == std::string("clocked");
    PinHost& host = host_.emplace((clocked ? "sdr0" : GetParam()) + (' ' + config));
    if (clocked) host.set_feature(1, {0x15, 0, 0, 0});
    host.ddr |= host.clocked = clocked;
    return host;
  }
  void TearDown() override { EXPECT_THAT(host_->broken, ElementsAre()); }

 private:
  std::optional<PinHost> host_;
};

INSTANTIATE_TEST_SUITE_P(Bus, PartCommands, testing::Values("sdr1", "bus.rate=400", "clocked"),
                         [](const auto& bus) {
                           return bus.index == 1 ? "ddr" : bus.index == 0 ? "sdr" : "clocked";
                         });

int little_endian(const Values& bytes, int first, int count) {
  return count == 0 ? 0 : bytes[first] + 256 * little_endian(bytes, first + 1, count - 1);
}

/// By long division of the whole message, which is not how the part works it out.
int onfi_crc(const Values& bytes) {
  std::vector<bool> bits;
  for (std::size_t bit = 0; bit < 8 * bytes.size() + 16; ++bit) {
    const bool start = bit < 16 && (0x4f4e >> (15 - bit) & 1);
    bits.push_back(start != (bit / 8 < bytes.size() && (bytes[bit / 8] >> (7 - bit % 8) & 1)));
  }
  int rest = 0;
  for (const bool bit : bits) rest = (rest << 1 | bit) ^ (rest & 0x8000 ? 0x18005 : 0);
  return rest;
}

TEST_P(PartCommands, ItSaysWhatItIs) {
  PinHost& host = part("drive.dies=2 part.id='2C DA 90' nand.t_prog_variation=0.1");
  EXPECT_THAT(host.command(0x90).address(0, 1).read_slowly(3), ElementsAre(0x2c, 0xda, 0x90));
  EXPECT_THAT(host.command(0x90).address(0x20, 1).read_slowly(4), ElementsAre('O', 'N', 'F', 'I'));

  EXPECT_EQ(host.command(0xec).address(0, 1).await_line(), 100 * ns + 25 * us + 200 * ns);
  const Values pages = host.read_slowly(768);
  EXPECT_EQ(little_endian(pages, 254, 2), onfi_crc({pages.begin(), pages.begin() + 254}));
  EXPECT_TRUE(std::equal(pages.begin() + 256, pages.end(), pages.begin()));
  const std::vector<std::array<int, 3>> fields{
      {64, 1, 0x2c}, {80, 3, 512},  {84, 2, 16},  {92, 3, 32},  {96, 3, 32}, {100, 1, 2}, {101, 1, 0x23},
      {113, 1, 1},   {135, 2, 700}, {137, 2, 25}, {86, 3, 512}, {90, 2, 16}, {110, 1, 4}, {154, 2, 200}};
  for (const auto& [first, count, value] : fields)
    EXPECT_EQ(little_endian(pages, first, count), value) << first;
  EXPECT_NEAR(little_endian(pages, 133, 2), 230 * 1.1, 1.001);
  EXPECT_EQ(host.status(), passed);
  EXPECT_THAT(host.command(0x05).address(256, 2).command(0xe0).read_slowly(2), ElementsAre('O', 'N'));

  host.command(0xed).address(0, 1).await_line();
  const Values id = host.read_slowly(64);
  for (int index = 0; index < 48; ++index) EXPECT_EQ(id[index] ^ id[index + 16], 0xff);
}

TEST_P(PartCommands, ItHasJedecsPageToo) {
  PinHost& host = part("drive.dies=2");
  EXPECT_THAT(host.command(0x90).address(0x40, 1).read_slowly(5), ElementsAre('J', 'E', 'D', 'E', 'C'));
  host.command(0xec).address(0x40, 1).await_line();
  const Values pages = host.read_slowly(516);
  EXPECT_THAT(Values(pages.begin() + 512, pages.end()), ElementsAre('J', 'E', 'S', 'D'));
  EXPECT_EQ(little_endian(pages, 510, 2), onfi_crc({pages.begin(), pages.begin() + 510}));
  // JESD230C, 8.1.
  const std::vector<std::array<int, 3>> fields{{80, 3, 512},  {100, 1, 2},   {101, 1, 0x23}, {103, 1, 4},
                                               {104, 1, 1},   {153, 2, 230}, {155, 2, 700},  {157, 2, 25},
                                               {161, 2, 200}, {212, 1, 9}};
  for (const auto& [first, count, value] : fields)
    EXPECT_EQ(little_endian(pages, first, count), value) << first;
}

TEST_P(PartCommands, AFeatureOutlivesAReset) {
  PinHost& host = part();
  host.command(0xef).address(0x89, 1).write(host.ddr ? Values{1, 1, 2, 2, 3, 3, 4, 4} : Values{1, 2, 3, 4});
  EXPECT_GT(host.await_line(), 1 * us);
  EXPECT_EQ(host.confirm(host.clocked ? 0xfc : 0xff), 100 * ns + 5 * us + 200 * ns);
  host.command(0xee).address(0x89, 1).await_line();
  EXPECT_EQ(host.status(), passed);
  EXPECT_THAT(host.command(0x00).read_slowly(4), ElementsAre(1, 2, 3, 4));
}

TEST_P(PartCommands, PagesKeepTheirBytesAndSpareAreaUntilErased) {
  PinHost& host = part();
  host.open(0x80, row_at(1, 3, 5, 0), 2).write({1, 2}).command(0x85).address(526, 2).write({3, 4});
  EXPECT_EQ(host.confirm(0x10), 100 * ns + 230 * us + 200 * ns);  // tWB, tPROG and the pull-up.
  EXPECT_THAT(host.read_page(row_at(1, 3, 5, 0), 6), ElementsAre(0xff, 0xff, 1, 2, 0xff, 0xff));
  EXPECT_THAT(host.command(0x05).address(526, 2).command(0xe0).read(2), ElementsAre(3, 4));
  EXPECT_EQ(host.erase(row_at(0, 3, 0, 0)), passed);
  EXPECT_THAT(host.read_page(row_at(1, 3, 5, 0), 2, 2), ElementsAre(1, 2));
  EXPECT_EQ(host.erase(row_at(1, 3, 9, 0)), passed);
  EXPECT_THAT(host.read_page(row_at(1, 3, 5, 0), 2, 2), ElementsAre(0xff, 0xff));
}

TEST_P(PartCommands, ASecondProgramOnlyClearsBits) {
  PinHost& host = part("nand.programs_per_page=2");
  host.program(0, {0xf0, 0x55});
  EXPECT_EQ(host.program(0, {0x3c, 0xff, 7, 8}), passed);
  EXPECT_THAT(host.read_page(0, 4), ElementsAre(0x30, 0x55, 7, 8));
}

TEST_P(PartCommands, PlanesShareAnOperation) {
  PinHost& host = part();
  const std::uint32_t a = row_at(0, 1, 0, 0), b = row_at(1, 2, 0, 0);
  EXPECT_EQ(host.open(0x80, a).write({1, 2}).confirm(0x11), 100 * ns + 500 * ns + 200 * ns);
  EXPECT_LT(host.open(0x81, b).write({3, 4}).confirm(0x10), 231 * us);
  const auto both = [&] {
    const Values first = host.open(0x06, a).command(0xe0).read(2);
    return std::pair(first[0], host.open(0x00, b).command(0x05).address(0, 2).command(0xe0).read(2)[0]);
  };
  host.open(0x00, a).confirm(0x32);
  host.open(0x00, b).confirm(0x30);
  EXPECT_EQ(both(), std::pair(1, 3));

  // JEDEC's forms.
  EXPECT_LT(host.command(0x60).address(a, 3).command(0x60).address(b, 3).confirm(0xd0), 701 * us);
  host.command(0x60).address(a, 3).command(0x60).address(b, 3).confirm(0x30);
  EXPECT_EQ(both(), std::pair(0xff, 0xff));
}

TEST_P(PartCommands, AnIndependentPlaneGivesItsDataWhileAnotherReads) {
  PinHost& host = part("nand.independent_planes=true");
  const std::uint32_t a = row_at(0, 1, 0, 0), b = row_at(1, 2, 3, 0);
  host.program(a, {1, 2});
  host.open(0x00, a).command(0x20).wait(15 * us);
  host.open(0x00, b).command(0x20).wait(10 * us);
  EXPECT_EQ(host.status_of(b), 0x80);
  EXPECT_EQ(host.status_of(a), passed);
  EXPECT_THAT(host.open(0x06, a).command(0xe0).read(2), ElementsAre(1, 2));
  EXPECT_TRUE(host.part.line_low());
}

TEST_P(PartCommands, CacheCommandsOverlapTheArray) {
  PinHost& host = part();
  EXPECT_LT(host.open(0x80, 0).write({10, 0}).confirm(0x15), 4 * us);
  EXPECT_EQ(host.status(), 0xc0);
  host.open(0x80, 1).write({11, 0}).confirm(0x15);
  EXPECT_EQ(host.program(7, {17, 0}), passed);

  host.open(0x00, 0).confirm(0x30);
  EXPECT_LT(host.confirm(0x31), 4 * us);
  EXPECT_EQ(host.read(2)[0], 10);
  host.open(0x00, 7).confirm(0x31);
  EXPECT_EQ(host.read(2)[0], 11);
  host.confirm(0x3f);
  EXPECT_EQ(host.read(2)[0], 17);
}

TEST_P(PartCommands, APrefixPicksSlcModeOrAFirstPass) {
  PinHost& host = part(
      "nand.bits_per_cell=4 nand.one_pass=true nand.t_first_pass=90us nand.slc.t_prog=50us "
      "nand.slc.t_read=9us");
  constexpr Time edges = 300 * ns;  // tWB and the pull-up.
  EXPECT_EQ(host.command(0xa2).open(0x80, 64).write({1, 2}).confirm(0x10), 50 * us + edges);
  EXPECT_EQ(host.command(0xa2).open(0x00, 64).confirm(0x30), 9 * us + edges);
  EXPECT_THAT(host.read(2), ElementsAre(1, 2));

  for (const bool first : {true, false}) {
    Time busy = 0;
    for (int page = 0; page < 4; ++page) {
      if (first) host.command(0x0d);
      busy = host.open(0x80, page).write({page, 0}).confirm(page < 3 ? 0x1a : 0x10);
    }
    EXPECT_EQ(busy, (first ? 90 : 230) * us + edges);
    EXPECT_EQ(host.read_page(2, 2)[0], first ? 0xff : 2);
  }
}

TEST_P(PartCommands, CopybackMovesAPageAndMayMendIt) {
  PinHost& host = part();
  host.program(row_at(1, 0, 0, 0), {1, 2, 3, 4});
  host.open(0x00, row_at(1, 0, 0, 0)).confirm(0x35);
  host.open(0x85, row_at(1, 9, 0, 0), 2).write({7, 8}).confirm(0x10);
  EXPECT_THAT(host.read_page(row_at(1, 9, 0, 0), 4), ElementsAre(1, 2, 7, 8));
}

TEST_P(PartCommands, AnEraseIsSuspendedForARead) {
  PinHost& host = part();
  host.program(0, {5, 6});
  host.command(0x60).address(row_at(0, 1, 0, 0), 3).command(0xd0);
  const Time began = host.now;
  host.wait(200 * us);
  host.command(0x61);
  const Time worked = host.now - began;
  host.await_line();
  EXPECT_EQ(host.status(), passed | hw::status::suspended);
  EXPECT_THAT(host.read_page(0, 2), ElementsAre(5, 6));
  EXPECT_EQ(host.confirm(0xd2), 100 * ns + 10 * us + (700 * us - worked) + 200 * ns);
}

TEST_P(PartCommands, DiesShareTheLineAndAnswerTo78h) {
  PinHost& host = part("drive.dies=2");
  const std::uint32_t a = row_at(0, 0, 0, 0), b = row_at(0, 0, 0, 1);
  host.program(b, {1, 2, 3, 4});
  host.open(0x80, a).write({9, 9}).command(0x10).open(0x00, b).command(0x30).wait(30 * us);
  EXPECT_TRUE(host.part.line_low());
  EXPECT_EQ(host.status_of(a), 0x80);
  EXPECT_EQ(host.status_of(b), passed);
  EXPECT_THAT(host.open(0x06, b, 2).command(0xe0).read(2), ElementsAre(3, 4));
  host.await_line();
  EXPECT_THAT(host.read_page(a, 2), ElementsAre(9, 9));
}

TEST_P(PartCommands, AnInterruptLastsFromTheEndOfTheWorkUntilItsStatusIsRead) {
  PinHost& host = part("drive.dies=2 nand.ready_pin=interrupt");
  host.open(0x00, row_at(0, 0, 0, 1)).command(0x30).wait(25 * us - 1);  // After 100 ns of the last cycle.
  EXPECT_FALSE(host.part.line_low());
  host.wait(1);
  EXPECT_TRUE(host.part.line_low());
  host.status_of(row_at(0, 0, 0, 0));
  host.wait(1 * ms);
  EXPECT_TRUE(host.part.line_low());
  host.status_of(row_at(0, 0, 0, 1));
  host.wait(1 * us);
  EXPECT_FALSE(host.part.line_low());
}

TEST_P(PartCommands, WriteProtectionDropsProgramsAndErases) {
  PinHost& host = part();
  host.program(0, {1, 2});
  host.wait(1 * us);
  host.set(&Levels::wp_n, '0');
  EXPECT_EQ(host.erase(0), 0x60);
  EXPECT_EQ(host.program(1, {3, 4}), 0x60);
  EXPECT_THAT(host.read_page(0, 2), ElementsAre(1, 2));
  EXPECT_THAT(host.read_page(1, 2), ElementsAre(0xff, 0xff));
  host.broken.clear();  // Whether trying is a fault is the checker's matter.
}

TEST_P(PartCommands, RandomWorkLeavesWhatAMapWouldHold) {
  PinHost& host = part("drive.dies=2");
  Random random(5);
  std::map<std::uint32_t, std::vector<Values>> blocks;
  for (int step = 0; step < 300; ++step) {
    const std::uint32_t first = row_at(random.below(2), random.below(3), 0, random.below(2));
    std::vector<Values>& pages = blocks[first];
    const std::uint64_t choice = random.below(10);
    if (choice == 0) {
      host.erase(first);
      pages.clear();
    } else if (choice < 5 && pages.size() < 32) {
      Values bytes(8);
      for (int& byte : bytes) byte = static_cast<int>(random.below(256));
      host.program(first + pages.size(), bytes, 508);
      pages.push_back(bytes);
    } else {
      const std::uint32_t page = random.below(std::min<std::size_t>(pages.size() + 1, 32));
      ASSERT_EQ(host.read_page(first + page, 8, 508), page < pages.size() ? pages[page] : Values(8, 0xff));
    }
  }
}

}  // namespace
}  // namespace nandscope::tb
