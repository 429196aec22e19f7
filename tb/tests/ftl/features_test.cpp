// Scheduling, word lines, delays, the write buffer and the cached map.
#include <gmock/gmock.h>

#include "tb/tests/ftl/rig.h"

namespace nandscope::ftl {
namespace {

using hw::Op;

struct Features : testing::Test {
  Features() {
    hardware.geometry.blocks = 128;
    hardware.geometry.pages = 48;
    config.spare = 1.0 / 3;  // 4096 pages a plane, which four pages of the map hold.
  }

  hw::Config hardware = tiny();
  Config config;
};

TEST_F(Features, FifoServesADieInOrder) {
  Rig rig(hardware, config);
  rig.write(0, 3);
  const auto& read = rig.read(9);
  const auto& write = rig.write(5);
  rig.drain();
  EXPECT_EQ(read.latency(), 1550 * us);
  EXPECT_EQ(write.latency(), 2050 * us);
}

TEST_F(Features, ReadFirstStarvesNoWrite) {
  config.scheduler = "read-first";
  config.max_overtakes = 5;
  Rig rig(hardware, config);
  const auto& first = rig.write(0);
  const auto& second_write = rig.write(1);
  const auto& read = rig.read(2);
  rig.read(100, 100);
  rig.drain();
  EXPECT_EQ(read.latency(), 50 * us);
  EXPECT_EQ(first.latency(), (5 * 50 + 500) * us);
  EXPECT_EQ(second_write.latency(), 2 * first.latency());
}

TEST_F(Features, AlignedPlanesAreSentTogether) {
  hardware.geometry.planes = 2;
  for (const bool multiplane : {true, false}) {
    hardware.controller.multiplane = multiplane;
    Rig rig(hardware, config);
    rig.keep_log = true;
    rig.write(0, 100);
    rig.verify();
    for (std::size_t index = 0; index < 200; index += 2) {
      ASSERT_EQ(rig.log[index].times.started == rig.log[index + 1].times.started, multiplane) << index;
    }
  }
}

TEST_F(Features, CacheModeKeepsASecondOperationWaiting) {
  hardware.controller.cache_read = true;
  Rig rig(hardware, config);
  rig.read(0, 10);
  rig.step();
  EXPECT_EQ(rig.count(Op::read), 2);
  rig.drain();
  rig.write(0, 10);
  rig.step();
  EXPECT_EQ(rig.count(Op::program), 1);
}

TEST_F(Features, AReadBehindASuspendableProgramIsUrgent) {
  for (const bool suspend : {true, false}) {
    hardware.controller.suspend_program = suspend;
    Rig rig(hardware, config);
    rig.keep_log = true;
    rig.write(0);
    rig.read(1);
    rig.drain();
    EXPECT_EQ(rig.log.at(1).urgent, suspend);
    EXPECT_EQ(rig.log.at(1).times.started, suspend ? 0 : 500 * us);
  }
}

TEST_F(Features, OnePassPadsOnlyWhenNoDataWaits) {
  hardware.nand.one_pass = true;
  Rig rig(hardware, config);
  rig.wait_for(rig.write(0, 30));
  EXPECT_EQ(rig.stats().padding_pages, 0);
  rig.write(0, 4);
  rig.drain();
  EXPECT_EQ(rig.stats().padding_pages, 2);
  EXPECT_EQ(rig.stats().write_amplification(), 36.0 / 34);
  rig.verify();
}

TEST_F(Features, ARequestWaitsWhileTooManyPagesAreOpen) {
  Rig rig(hardware, config);
  rig.depth = 1000;
  rig.trim(4095);
  rig.drain();
  // Reading a trimmed page takes no time, so its latency is its wait to start.
  for (std::uint64_t pages = 2048; pages < Ftl::max_open_units; pages += 2048) rig.read(0, 2048);
  const auto& below_limit = rig.read(4095);
  rig.read(0, 2048);
  const auto& at_limit = rig.read(4095);
  rig.wait_for(at_limit);
  EXPECT_EQ(below_limit.latency(), 0);
  EXPECT_EQ(at_limit.latency(), 50 * us) << "the first page's tR";
}

TEST_F(Features, FirmwareIsSerialAndEccIsNot) {
  hardware.geometry.channels = 4;
  config.t_firmware = 7 * us;
  config.t_ecc_decode = 20 * us;
  config.t_ecc_encode = 3 * us;
  Rig rig(hardware, config);
  const auto& read = rig.read(0, 2);
  const auto& write = rig.write(2);
  const auto& partial = rig.send(RequestOp::write, 3 * page, 512);
  rig.drain();
  EXPECT_EQ(read.latency(), (7 + 50 + 20) * us);
  EXPECT_EQ(write.latency(), (14 + 3 + 500) * us);
  EXPECT_EQ(partial.latency(), (21 + 50 + 20 + 3 + 500) * us);
}

TEST_F(Features, TheBufferAbsorbsAHotSetUntilAFlush) {
  config.write_buffer = 16 * page;
  config.buffer_bandwidth = 0;
  Rig rig(hardware, config);
  for (int round = 0; round < 10; ++round) rig.write(0, 12);
  rig.read(0, 12);
  rig.drain();
  EXPECT_EQ(rig.now, 0);
  EXPECT_EQ(rig.stats().buffer_write_hits, 108);
  EXPECT_EQ(rig.stats().buffer_read_hits, 12);

  const auto& flush = rig.flush();
  rig.write(100, 14);  // Later writes do not hold the flush up.
  rig.verify();
  EXPECT_EQ(flush.latency(), 12 * 500 * us);
}

TEST_F(Features, AFullBufferTakesWritesAtTheRateOfTheFlash) {
  config.write_buffer = 16 * page;
  config.buffer_bandwidth = 0;
  Rig rig(hardware, config);
  const auto& write = rig.write(0, 100);
  rig.verify();
  EXPECT_EQ(write.latency(), (100 - 16) * 500 * us);
}

TEST_F(Features, BufferedPiecesThatCoverAPageNeedNoRead) {
  config.write_buffer = 16 * page;
  config.buffer_bandwidth = 0;
  Rig rig(hardware, config);
  for (const std::uint64_t piece : {2, 0, 3, 1, 4, 6}) rig.send(RequestOp::write, piece * KiB, KiB);
  const auto& hit = rig.send(RequestOp::read, 6 * KiB, KiB);
  const auto& miss = rig.send(RequestOp::read, 4 * KiB, 3 * KiB);
  rig.flush();
  rig.verify();
  EXPECT_EQ(hit.latency(), 0);
  EXPECT_EQ(miss.latency(), 50 * us);
  EXPECT_EQ(rig.stats().rmw_reads, 1);
  EXPECT_EQ(rig.count(Op::program), 2);
}

TEST_F(Features, TheBufferFillsWordLines) {
  hardware.nand.one_pass = true;
  config.write_buffer = 44 * page;  // Batches of 12 pages.
  Rig rig(hardware, config);
  for (std::uint64_t lpn = 0; lpn < 300; ++lpn) {
    rig.write(lpn);
    rig.drain();
  }
  EXPECT_GT(rig.count(Op::program), 250);
  EXPECT_EQ(rig.stats().padding_pages, 0);
}

TEST_F(Features, AMapMissCostsAReadAndADirtyEvictionAProgram) {
  config.map_cache = page;
  Rig rig(hardware, config);
  rig.depth = 1;
  const auto& miss = rig.read(0);
  const auto& hit = rig.read(1023);
  const auto& clean_eviction = rig.write(1024);
  const auto& dirty_eviction = rig.read(0);
  rig.drain();
  EXPECT_EQ(miss.latency(), 100 * us);
  EXPECT_EQ(hit.latency(), 50 * us);
  EXPECT_EQ(clean_eviction.latency(), 550 * us);
  EXPECT_EQ(dirty_eviction.latency(), 600 * us);
  EXPECT_EQ(rig.stats().map_reads, 3);
  EXPECT_EQ(rig.stats().map_programs, 1);
}

TEST_F(Features, TheMapHitRateIsTheShareCached) {
  config.map_cache = 3 * page;
  Rig rig(hardware, config);
  rig.depth = 1;
  Random random(1);
  for (int count = 0; count < 10000; ++count) rig.read(random.below(rig.host_pages()));
  rig.drain();
  EXPECT_NEAR(rig.stats().map_hits, 7500, 150);
  EXPECT_EQ(rig.count(Op::read), 10000 + rig.stats().map_misses);
}

TEST_F(Features, ASchedulerThatNeverChoosesIsNamedInTheWaits) {
  struct Stubborn : Scheduler {
    void choose(Operation& /*next*/) override {}
  };
  Policies policies;
  policies.scheduler.push_back({"fifo", "", [](const ftl::Setup&) { return std::make_unique<Stubborn>(); }});
  Rig rig(hardware, config, policies);
  rig.write(0);
  rig.read(0);
  while (rig.step()) continue;
  EXPECT_THAT(rig.ftl.waits(), testing::Contains(testing::HasSubstr("for the scheduler")));
  EXPECT_THAT(rig.ftl.waits(), testing::Contains(testing::HasSubstr("the same unit")));
}

TEST(LostData, StaysLostWhenItIsMovedOrPartlyWritten) {
  Config config;
  config.spare = 0.3;
  config.prefill = 1;
  config.gc = "fifo";
  Rig rig(tiny(), config);
  const auto read_fails = [&rig](std::uint64_t unit) {
    const Rig::Sent& read = rig.read(unit);
    rig.drain();
    return read.failed;
  };
  rig.fails = [](const hw::Command& command) { return command.op == hw::Op::read; };
  rig.send(RequestOp::write, 0, 512);
  rig.drain();
  rig.fails = nullptr;
  EXPECT_TRUE(read_fails(0));
  EXPECT_FALSE(read_fails(2));

  rig.fails = [](const hw::Command& command) { return command.op == hw::Op::read; };
  for (int round = 0; round < 200; ++round) rig.write(1);
  rig.drain();
  rig.fails = nullptr;
  EXPECT_FALSE(read_fails(1));
  EXPECT_TRUE(read_fails(2));
  EXPECT_TRUE(read_fails(3));

  rig.write(2);
  rig.trim(3);
  EXPECT_FALSE(read_fails(2));
  EXPECT_FALSE(read_fails(3));
}

}  // namespace
}  // namespace nandscope::ftl
