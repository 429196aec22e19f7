// The die-binding policies, on two channels: dies 0 and 1 share one, dies 2 and 3 the other.
#include <gmock/gmock.h>

#include "tb/tests/ftl/rig.h"

namespace nandscope::ftl {
namespace {

using testing::ElementsAre;

struct Binding : testing::Test {
  Binding() {
    hardware.geometry.channels = hardware.geometry.ways = 2;
    config.spare = 0.5;
  }

  Rig& under(const char* allocation) {
    config.allocation = allocation;
    rig.emplace(hardware, config).keep_log = true;
    return *rig;
  }

  /// The die of each page written, by address.
  std::vector<std::uint32_t> dies() {
    rig->drain();
    std::map<std::uint64_t, std::uint32_t> by_page;
    for (const Logged& job : rig->logged(hw::Op::program)) by_page[job.lpn] = hardware.geometry.id(job.die);
    rig->log.clear();
    std::vector<std::uint32_t> found;
    found.reserve(by_page.size());
    for (const auto& [lpn, die] : by_page) found.push_back(die);
    return found;
  }

  /// Four writes that a static order sends to die 0, each to an idle drive.
  std::vector<std::uint32_t> lone_writes() {
    for (const std::uint64_t lpn : {0, 4, 8, 12}) rig->wait_for(rig->write(lpn));
    return dies();
  }

  hw::Config hardware = tiny();
  Config config;
  std::optional<Rig> rig;
};

TEST_F(Binding, OnAnIdleDriveOnlyTheAddressFavoursOneDie) {
  under("CWDP");
  EXPECT_THAT(lone_writes(), ElementsAre(0, 0, 0, 0));
  for (const char* allocation : {"write-order", "queue", "state", "dynamic", "uq"}) {
    under(allocation);
    EXPECT_THAT(lone_writes(), testing::UnorderedElementsAre(0, 1, 2, 3)) << allocation;
  }
}

TEST_F(Binding, PagesAlreadyOnTheDriveLieAsOnAFilledDrive) {
  under("uq");
  for (const std::uint64_t lpn : {40, 81, 6, 11, 4}) rig->read(lpn);
  rig->drain();
  EXPECT_EQ(rig->now, 2 * 50 * us) << "40 and 4 share a die";
}

TEST_F(Binding, WriteOrderTakesNoNoticeOfReads) {
  under("write-order").read(100);  // On die 0.
  const auto& write = rig->write(0, 4);
  EXPECT_THAT(dies(), ElementsAre(0, 2, 1, 3));
  EXPECT_EQ(write.latency(), 550 * us);
}

TEST_F(Binding, QueueLevelsTheQueues) {
  under("queue").read(100, 6);  // Two on dies 0 and 2, one on dies 1 and 3.
  rig->write(0, 4);
  EXPECT_THAT(dies(), ElementsAre(1, 3, 0, 2));
}

TEST_F(Binding, StatePrefersAnIdleDieThenFewWritesAndIgnoresTheBus) {
  under("state").wait_for(rig->write(0, 3));
  EXPECT_THAT(dies(), ElementsAre(0, 2, 1));
  rig->busy_buses = {0, 1};
  rig->read(100);
  rig->write(0, 4);  // Die 3 has had none, dies 2 and 1 are idle too, and then die 0 is one behind.
  EXPECT_THAT(dies(), ElementsAre(3, 2, 1, 0));
}

TEST_F(Binding, AWriteTakesItsBusAtOnce) {
  for (const char* allocation : {"dynamic", "uq"}) {
    under(allocation).write(0, 2);
    EXPECT_THAT(dies(), ElementsAre(0, 2)) << allocation;
  }
}

TEST_F(Binding, UndecidedWritesWaitInOrderForADieAndItsBus) {
  for (const char* allocation : {"dynamic", "uq"}) {
    SCOPED_TRACE(allocation);
    under(allocation).busy_buses = {0};
    const auto& first = rig->write(0, 2);
    const auto& third = rig->write(2);
    const auto& fourth = rig->write(3);
    rig->step();
    EXPECT_EQ(rig->log.size(), 2);

    rig->busy_buses = {1};
    rig->ftl.on_bus_idle(rig->now = 100 * us);
    EXPECT_THAT(dies(), ElementsAre(2, 3, 0, 1));
    EXPECT_EQ(first.latency(), 500 * us);
    EXPECT_EQ(third.latency(), 600 * us);
    EXPECT_EQ(fourth.latency(), 600 * us);
  }
}

TEST_F(Binding, AnUndecidedWriteTakesTheFirstDieToFinish) {
  under("uq").write(0, 4);
  rig->drain();
  rig->write(0, 3);
  rig->step();
  rig->log.clear();
  rig->busy_buses = {0, 1};
  const auto& write = rig->write(9, 2);
  rig->step();
  rig->busy_buses.clear();
  rig->ftl.on_bus_idle(rig->now);
  EXPECT_THAT(dies(), ElementsAre(3, 0));
  EXPECT_EQ(write.latency(), 1000 * us);
}

TEST_F(Binding, UqMakesUpForUnevenWritesAndDynamicDoesNot) {
  for (const bool uq : {true, false}) {
    under(uq ? "uq" : "dynamic").busy_buses = {0};
    EXPECT_THAT(lone_writes(), ElementsAre(2, 3, 2, 3));
    rig->busy_buses.clear();
    EXPECT_EQ(lone_writes(), (uq ? std::vector{0U, 1U, 0U, 1U} : std::vector{0U, 2U, 1U, 3U}));
  }
}

TEST_F(Binding, AWordLineIsFilledBeforeTheNextDieIsChosen) {
  hardware.nand.one_pass = true;
  hardware.nand.bits_per_cell = 2;
  for (const char* allocation : {"write-order", "queue", "state", "dynamic", "uq", "mbm"}) {
    under(allocation).write(0, 24);
    rig->drain();
    EXPECT_EQ(rig->stats().padding_pages, 0) << allocation;
    EXPECT_EQ(rig->now, 6 * 500 * us) << allocation;
  }
}

}  // namespace
}  // namespace nandscope::ftl
