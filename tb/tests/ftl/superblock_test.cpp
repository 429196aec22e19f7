// Mapping units, superblocks, placements, and the computed first contents.
#include <gmock/gmock.h>

#include <set>

#include "tb/tests/ftl/rig.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::ftl {
namespace {

using hw::Op;
using testing::HasSubstr;

constexpr std::uint64_t quarter = page / 4;

struct Units : testing::Test {
  Units() {
    hardware.geometry.blocks = 64;
    config.spare = 0.25;
    config.mapping_unit = quarter;
    config.buffer_bandwidth = 0;
  }

  hw::Config hardware = tiny();
  Config config;
};

TEST_F(Units, AreWrittenInTheirOrderWithNoReadAndShareAReadWithinARequest) {
  Rig rig(hardware, config);
  rig.keep_log = true;
  for (const std::uint64_t unit : {90, 7, 8, 41, 9}) rig.send(RequestOp::write, unit * quarter, quarter);
  rig.drain();
  EXPECT_EQ(rig.count(Op::program), 2);
  EXPECT_EQ(rig.count(Op::read), 0);
  EXPECT_EQ(rig.stats().write_amplification(), 8.0 / 5);

  rig.send(RequestOp::read, 7 * quarter, 3 * quarter);
  rig.drain();
  const std::vector<Logged> reads = rig.logged(Op::read);
  ASSERT_EQ(reads.size(), 2);
  EXPECT_EQ(std::tuple(reads[0].row.page, reads[0].column, reads[0].bytes),
            std::tuple(0, quarter, 2 * quarter));
  EXPECT_EQ(std::tuple(reads[1].row.page, reads[1].column, reads[1].bytes), std::tuple(1, 0, quarter));
}

TEST_F(Units, OnlyPartOfOneNeedsItsOldData) {
  Rig rig(hardware, config);
  rig.keep_log = true;
  rig.send(RequestOp::write, 512, quarter + 512);
  rig.drain();
  EXPECT_EQ(rig.stats().rmw_reads, 1);
  EXPECT_EQ(rig.logged(Op::read).at(0).bytes, quarter);
  rig.verify();
}

TEST_F(Units, ALargeOneIsWrittenAndTrimmedWhole) {
  config.mapping_unit = 4 * page;
  for (const std::uint64_t buffer : {0, 16}) {
    config.write_buffer = buffer * page;
    Rig rig(hardware, config);
    rig.write(5);
    rig.wait_for(rig.flush());
    rig.drain();
    EXPECT_EQ(rig.stats().write_amplification(), 4);
    EXPECT_EQ(rig.stats().rmw_reads, 3);
    rig.trim(3, 8);
    rig.verify();
    EXPECT_EQ(rig.stats().trimmed_pages, 4);
  }
}

TEST_F(Units, SmallSequentialWritesFillLargeOnesInTheBuffer) {
  config.mapping_unit = 4 * page;
  config.write_buffer = 64 * page;
  config.superblock = Config::whole_drive;
  Rig rig(hardware, config);
  for (std::uint64_t lpn = 0; lpn < 300; ++lpn) rig.write(lpn);
  rig.drain();
  EXPECT_EQ(rig.stats().rmw_reads, 0);
  EXPECT_EQ(rig.stats().write_amplification(), 1);
}

TEST_F(Units, TheBufferPadsOnlyForAFlush) {
  hardware.nand.one_pass = true;
  hardware.geometry.pages = 18;
  config.superblock = 1;
  config.write_buffer = 16 * page;
  Rig rig(hardware, config);
  rig.write_randomly(12 * 5 + 1);
  rig.drain();
  EXPECT_EQ(rig.count(Op::program), 3 * 5);
  rig.flush();
  rig.drain();
  EXPECT_EQ(rig.count(Op::program), 3 * 6);
  rig.verify();
}

TEST_F(Units, WritesMergeInTheBufferWhileAnEarlierCopyIsOnItsWay) {
  config.superblock = 1;
  config.write_buffer = 4 * page;
  Rig rig(hardware, config);
  // Unit 0 waits for three more to fill its page, while it is written far more often than there are frames.
  for (int round = 0; round < 100; ++round) rig.send(RequestOp::write, 0, quarter);
  rig.drain();
  EXPECT_EQ(rig.now, 0);
  EXPECT_EQ(rig.count(Op::program), 0);

  // Its first copy goes with units 1 to 3, and then its last, unasked, with 4 to 6.
  rig.send(RequestOp::write, quarter, 6 * quarter);
  rig.drain();
  EXPECT_EQ(rig.count(Op::program), 2);
  rig.flush();
  rig.verify();
  EXPECT_EQ(rig.count(Op::program), 2);
  EXPECT_EQ(rig.stats().padding_pages, 0);
}

struct Superblocks : Units {
  Superblocks() {
    hardware.geometry = {2, 2, 1, 2, 64, 12, page};
    hardware.nand.one_pass = true;
    config.superblock = Config::whole_drive;
    config.write_buffer = 96 * page;
    config.gc_own_block = true;
  }

  static double amplification_of_next(Rig& rig, std::uint64_t writes) {
    rig.ftl.reset_stats();
    rig.write_randomly(writes);
    return rig.stats().write_amplification();
  }
};

TEST_F(Superblocks, ProgramsGoRoundTheDiesChannelsFirstWithEveryPlane) {
  Rig rig(hardware, config);
  rig.keep_log = true;
  rig.write(0, 24);
  rig.drain();
  ASSERT_EQ(rig.log.size(), 24);
  for (const Logged& job : rig.log) {
    const std::uint64_t number = job.lpn / 4;
    EXPECT_EQ(job.die.channel + 2 * job.die.way, number / 6);
    EXPECT_EQ(2 * job.row.page + job.row.plane, number % 6);
    EXPECT_EQ(job.times.started, 0);
  }
}

TEST_F(Superblocks, FifoFollowsLambert) {
  config.gc = "fifo";
  config.precondition = true;
  hardware.geometry.blocks = 128;
  hardware.geometry.pages = 48;
  for (const double a : {1.15, 1.25, 1.6}) {
    config.spare = 1 - (128 - 2) / a / 128;  // A block is kept unwritten for each of the two streams.
    Rig rig(hardware, config);
    EXPECT_NEAR(amplification_of_next(rig, 20000) / lambert_amplification(a), 1, 0.05) << a;
  }
}

TEST_F(Superblocks, NoWriteWaitsForAWholeVictim) {
  hardware.geometry.pages = 384;
  config.precondition = true;
  Rig rig(hardware, config);
  std::vector<const Rig::Sent*> writes(20000);
  Random random(1);
  for (const Rig::Sent*& write : writes)
    write = &rig.send(RequestOp::write, random.below(4 * rig.host_pages()) * quarter, quarter);
  rig.drain();
  ASSERT_GE(rig.stats().gc_blocks, 3);
  Time longest = 0;
  for (const Rig::Sent* write : writes) longest = std::max(longest, write->latency());
  EXPECT_LT(longest, rig.now / static_cast<Time>(rig.stats().gc_blocks) / 10);
}

TEST_F(Superblocks, StreamsOfDifferentRatesMoveNothingOnlyWithPlacements) {
  const auto amplification = [this](std::uint32_t placements) {
    config.placements = placements;
    Rig rig(hardware, config);
    const std::uint64_t half = rig.host_pages() / 2;
    for (std::uint64_t count = 0; count < 8 * half; ++count) {
      rig.send(RequestOp::write, count % half * page, page);
      if (count % 4 == 0) rig.send(RequestOp::write, (half + count / 4 % half) * page, page, placements - 1);
    }
    rig.verify();
    return rig.stats().write_amplification();
  };
  EXPECT_EQ(amplification(2), 1);
  EXPECT_GT(amplification(1), 1.2);
}

TEST_F(Superblocks, OneThatLosesABlockGoesOnWithoutIt) {
  hardware.nand.program_fail_rate = 1e-9;
  config.precondition = true;
  config.gc = "fifo";
  Rig rig(hardware, config);
  rig.keep_log = true;
  std::optional<hw::Command> failed;
  rig.fails = [&](const hw::Command& command) {
    if (command.op != Op::erase || failed) return false;
    failed = command;
    return true;
  };
  rig.write_randomly(30000);
  rig.verify();
  EXPECT_EQ(rig.stats().retired_blocks, 1);
  std::set<std::pair<std::uint32_t, std::uint32_t>> planes;
  for (const Logged& job : rig.logged(Op::program)) {
    if (job.row.block == failed.value().row.block)
      planes.emplace(hardware.geometry.id(job.die), job.row.plane);
  }
  EXPECT_EQ(planes.size(), 7);
  EXPECT_EQ(planes.count({hardware.geometry.id(failed.value().die), failed.value().row.plane}), 0);
}

TEST_F(Superblocks, TheComputedSteadyStateIsThatOfRealWriting) {
  hardware.geometry.blocks = 96;
  hardware.geometry.pages = 24;
  for (const char* gc : {"greedy", "fifo"}) {
    config.gc = gc;
    config.precondition = true;
    Rig computed(hardware, config);
    config.precondition = false;
    config.prefill = 1;
    Rig written(hardware, config);
    const std::uint64_t units = 4 * written.host_pages();
    written.write_randomly(2 * units);
    EXPECT_NEAR(amplification_of_next(computed, units / 2) / amplification_of_next(written, units / 2), 1,
                0.03)
        << gc;
  }
}

TEST_F(Superblocks, WhatMakesNoSenseIsRefusedByName) {
  const std::pair<const char*, void (*)(Config&)> cases[] = {
      {"ftl.superblock = 3", [](Config& bad) { bad.superblock = 3; }},
      {"ftl.mapping_unit", [](Config& bad) { bad.mapping_unit = 1536; }},
      {"ftl.allocation = \"uq\"", [](Config& bad) { bad.allocation = "uq"; }},
      {"ftl.copyback", [](Config& bad) { bad.copyback = true; }},
      {"drive.capacity", [](Config& bad) { bad.capacity = GiB; }},
  };
  for (const auto& [words, spoil] : cases) {
    Config spoilt = config;
    spoil(spoilt);
    EXPECT_THAT(tb::refusal([&] { validate(hardware, spoilt); }), HasSubstr(words));
  }
}

TEST(Permutation, IsOneAndRunsBackwards) {
  for (const std::uint64_t size : {1, 2, 3, 64, 65, 1000}) {
    const Permutation permutation(size, size);
    std::set<std::uint64_t> images;
    for (std::uint64_t number = 0; number < size; ++number) {
      images.insert(permutation.forward(number));
      ASSERT_EQ(permutation.backward(permutation.forward(number)), number);
    }
    EXPECT_EQ(images.size(), size);
    EXPECT_EQ(*images.rbegin(), size - 1);
  }
}

TEST_F(Superblocks, AUnitReadBeforeAnyWriteLiesWhereFillingPutsIt) {
  config.spare = 0.4;
  for (const std::uint32_t superblock : {Config::one_plane, 2U, Config::whole_drive}) {
    config.superblock = superblock;
    std::array<std::vector<std::array<std::uint32_t, 4>>, 2> places;
    for (const int filled : {0, 1}) {
      config.prefill = filled;
      Rig rig(hardware, config);
      rig.keep_log = true;
      Random random(1);
      for (int count = 0; count < 500; ++count)
        rig.wait_for(rig.send(RequestOp::read, random.below(4 * rig.host_pages()) * quarter, quarter));
      for (const Logged& job : rig.log)
        places[filled].push_back({hardware.geometry.id(job.die), job.row.plane, job.row.page, job.column});
    }
    EXPECT_EQ(places[0], places[1]);
  }
}

TEST_F(Superblocks, ADriveOfAnySizeStartsInItsSteadyState) {
  config.precondition = true;
  config.gc = "fifo";
  config.spare = 0.2;
  for (const std::uint32_t superblock : {Config::one_plane, Config::whole_drive}) {
    config.superblock = superblock;
    hardware.geometry = {2, 2, 1, 2, 1 << 20, 3072, page};  // 100 TB.
    Rig rig(hardware, config);
    EXPECT_EQ(rig.stats().valid_pages, rig.host_pages());
    amplification_of_next(rig, 30000);
    if (superblock != Config::one_plane) {
      EXPECT_NEAR(amplification_of_next(rig, 30000) / lambert_amplification(1.25), 1, 0.03);
    }
    Random random(1);
    for (int count = 0; count < 1000; ++count) rig.read(random.below(rig.host_pages()));
    rig.drain();
  }
}

TEST_F(Units, AMapInFlashIsAmongTheFirstContents) {
  config.map_cache = 2 * quarter;
  config.precondition = true;
  Rig rig(hardware, config);
  rig.verify();
  EXPECT_GT(rig.stats().map_reads, 0);
  EXPECT_EQ(rig.count(Op::program), 0);
}

}  // namespace
}  // namespace nandscope::ftl
