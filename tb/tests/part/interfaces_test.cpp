// What each data interface has of its own. commands_test.cpp runs every command on SDR, DDR and the clocked
// bus.
#include <gmock/gmock.h>

#include "tb/tests/part/host.h"

namespace nandscope::tb {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(PartInterfaces, FFhLeavesTheClockedBusAndFChDoesNot) {
  PinHost host("sdr0");
  host.set_feature(1, {0x13, 0, 0, 0});
  host.ddr = host.clocked = true;
  host.program(0, {1, 2, 3, 4});
  host.confirm(0xfc);
  EXPECT_THAT(host.read_page(0, 4), ElementsAre(1, 2, 3, 4));
  host.confirm(0xff);
  host.ddr = host.clocked = false;
  EXPECT_THAT(host.read_page(0, 3, 1), ElementsAre(2, 3, 4));
  host.command(0xee).address(1, 1).await_line();
  EXPECT_THAT(host.read(1), ElementsAre(0));
  EXPECT_THAT(host.broken, IsEmpty());
}

TEST(PartInterfaces, Feature80hSwitchesOnlyATogglePart) {
  for (const bool toggle : {true, false}) {
    PinHost host(toggle ? "sdr0 part.toggle=true" : "sdr0");
    host.set_feature(0x80, {0, 0, 0, 0});
    host.ddr = toggle;
    host.program(0, {1, 2});
    host.set_feature(0x80, {1, 0, 0, 0});
    host.ddr = false;
    EXPECT_THAT(host.read_page(0, 2), ElementsAre(1, 2));
    EXPECT_THAT(host.broken, IsEmpty());
  }
}

TEST(PartInterfaces, WarmUpCyclesCarryNoData) {
  PinHost host("bus.rate=400");
  host.set_feature(2, {0, 0x31, 0, 0});  // Four cycles in, and one out.
  host.open(0x80, 0).write({9, 9, 9, 9, 9, 9, 9, 9, 1, 2, 3, 4}).confirm(0x10);
  EXPECT_THAT(host.read_page(0, 4), ElementsAre(undefined, undefined, 1, 2));
  EXPECT_THAT(host.read(4), ElementsAre(undefined, undefined, 3, 4));  // Again after each exit.
  EXPECT_THAT(host.command(0x70).read(4), ElementsAre(undefined, undefined, 0xe0, 0xe0));
  EXPECT_THAT(host.broken, IsEmpty());
}

TEST(PartInterfaces, ComplementsCountOnceTheyAreSwitchedOn) {
  PinHost host("bus.rate=400");
  host.set(&Levels::re_c, '0');
  host.set(&Levels::dqs_c, 'z');
  host.program(0, {1, 2});
  EXPECT_FALSE(host.part.drives_complement());
  host.set_feature(2, {0x06, 0, 0, 0});
  host.differential = true;
  host.program(1, {3, 4});
  EXPECT_TRUE(host.part.drives_complement());
  EXPECT_THAT(host.broken, IsEmpty());
  host.differential = false;
  host.program(2, {5, 6});
  EXPECT_THAT(host.broken,
              ElementsAre("complement", "complement"));  // DQS in the data, and RE# in the status.
}

TEST(PartInterfaces, AnSdrHostOnADdrPartIsTold) {
  PinHost host("bus.rate=400");
  host.ddr = false;
  host.open(0x80, 0).write({1, 2});
  EXPECT_THAT(host.broken, ElementsAre("data-interface"));
}

TEST(PartInterfaces, UnderScaCommandsAndStatusHaveTheirOwnBus) {
  PinHost host("controller.scheme=sca drive.dies=2");
  const std::uint32_t first = PinHost::row(0, 1, 0, 0), second = PinHost::row(1, 2, 0, 1);
  EXPECT_THAT(host.command(0x90).address(0x20, 1).read_slowly(2), ElementsAre('O', 'N'));
  EXPECT_EQ(host.program(first, {1, 2, 3, 4}), 0xe0);
  host.open(0x00, first).confirm(0x30);
  host.burst_die = 1;
  host.open(0x80, second).write({5, 6}).command(0x10);
  EXPECT_EQ(host.status_of(second), 0x80);
  // The burst's own packet picks its die, whatever the last command was for.
  host.burst_die = 0;
  EXPECT_THAT(host.read(4), ElementsAre(1, 2, 3, 4));
  host.await_line();
  host.burst_die = 1;
  EXPECT_THAT(host.read_page(second, 2), ElementsAre(5, 6));
  EXPECT_THAT(host.broken, IsEmpty());
}

}  // namespace
}  // namespace nandscope::tb
