// Full drives, victims, write amplification, wear and failures.
#include <gmock/gmock.h>

#include <set>
#include <utility>

#include "ftl/collection/victim_policy.h"
#include "hw/base/error.h"
#include "tb/tests/ftl/rig.h"

namespace nandscope::ftl {
namespace {

using hw::Op;

hw::Config one_plane(std::uint32_t blocks, std::uint32_t pages) {
  hw::Config hardware = tiny();
  hardware.geometry.blocks = blocks;
  hardware.geometry.pages = pages;
  return hardware;
}

Config steady(double spare, const std::string& gc = "greedy") {
  Config config;
  config.spare = spare;
  config.gc = gc;
  config.precondition = true;
  return config;
}

double amplification_of_next(Rig& rig, std::uint64_t writes) {
  rig.ftl.reset_stats();
  rig.write_randomly(writes);
  rig.drain();
  return rig.stats().write_amplification();
}

TEST(FullDrive, EveryPolicyCompletesAtTheLeastSpare) {
  for (const auto& row : Policies().gc) {
    Config config;
    config.gc = row.name;
    config.spare = least_spare(tiny(), config);
    Rig rig(tiny(), config);
    rig.write(0, rig.host_pages());
    rig.write_randomly(10000);
    rig.verify();
    EXPECT_EQ(rig.count(Op::program), rig.stats().host_page_writes + rig.stats().gc_page_moves);
  }
}

TEST(FullDrive, WritesToEveryFourthPageStayOnOneChannel) {
  hw::Config hardware = tiny();
  hardware.geometry.channels = 4;
  Config config;
  config.prefill = 1;
  config.spare = least_spare(hardware, config);
  Rig rig(hardware, config);
  Random random(1);
  for (int count = 0; count < 3000; ++count) rig.write(4 * random.below(rig.host_pages() / 4));
  rig.verify();
  EXPECT_THAT(rig.stats().die_writes, testing::ElementsAre(3000, 0, 0, 0));
}

TEST(FullDrive, AllOfAHundredThousandRequestsAtTimeZeroComplete) {
  Rig rig(tiny(), steady(0.5));
  rig.depth = 100000;
  rig.write_randomly(100000);
  EXPECT_EQ(rig.now, 0);
  rig.verify();
}

TEST(FullDrive, AnAllocatorThatWantsOnePlaneIsOverruled) {
  struct FirstPlane : Allocator {
    PlaneId home(Lpn lpn) override { return PlaneId{static_cast<std::uint32_t>(lpn % 4)}; }
    PlaneId choose(const Job& /*write*/, const DriveView& /*drive*/) override { return PlaneId{0}; }
  };
  Policies policies;
  policies.allocation.push_back(
      {"first", "", [](const ftl::Setup&) { return std::make_unique<FirstPlane>(); }});
  hw::Config hardware = tiny();
  hardware.geometry.channels = 4;
  Config config;
  config.spare = 0.25;
  config.allocation = "first";
  Rig rig(hardware, config, policies);
  rig.write_randomly(5000);
  rig.verify();
  EXPECT_GT(rig.stats().redirected_pages, 3000);
}

/// Follows the commands of one plane, and checks each victim against a scan of all full blocks.
TEST(Victims, GreedyEqualsAFullScan) {
  Config config;
  config.spare = 0.2;
  Rig rig(one_plane(37, 8), config);
  rig.keep_log = true;
  rig.depth = 1;
  rig.write(0, rig.host_pages());
  for (int round = 0; round < 500; ++round) {
    rig.write_randomly(4, 20);
    rig.write_randomly(1);
  }
  rig.drain();

  std::map<std::uint64_t, std::uint32_t> block_of;
  std::set<std::uint32_t> full;
  const auto valid = [&](std::uint32_t block) {
    return std::count_if(block_of.begin(), block_of.end(),
                         [&](const auto& entry) { return entry.second == block; });
  };
  bool collecting = false;
  const Logged* in_flight = nullptr;  // A victim is chosen as the host's program that opens a block goes out.
  const auto apply = [&](const Logged& job) {
    block_of[job.lpn] = job.row.block;
    if (job.row.page == 7) full.insert(job.row.block);
  };
  for (const Logged& job : rig.log) {
    if (job.background && !collecting) {
      for (const std::uint32_t rival : full) ASSERT_LE(valid(job.row.block), valid(rival));
      full.erase(job.row.block);
    }
    collecting = job.background && job.op != Op::erase;
    if (in_flight) apply(*std::exchange(in_flight, nullptr));
    if (job.op == Op::program && job.background) apply(job);
    if (!job.background) in_flight = &job;
  }
  EXPECT_GT(rig.count(Op::erase), 500);
}

TEST(Victims, CostBenefitWeighsAgeAgainstValidPages) {
  const ftl::Setup setup(tiny(), {});
  const auto policy = make_cost_benefit(setup);
  policy->add({1, 6, 0, 0, 0});    // Scores age * 2/6.
  policy->add({2, 2, 0, 800, 1});  // Scores age * 6/2.
  policy->add({3, 8, 0, 1, 2});
  EXPECT_EQ(policy->choose(850), 1);
  EXPECT_EQ(policy->choose(950), 2);
}

TEST(Victims, CostBenefitChoosesWhatALookAtEveryBlockWould) {
  const ftl::Setup setup(tiny(), {});
  const auto policy = make_cost_benefit(setup);
  Random random(1, 0);
  std::vector<Candidate> blocks;
  std::uint64_t clock = 0;
  const auto filled = [&](std::uint32_t block) {
    return Candidate{block, setup.block_units, 0, clock += 3, block};
  };
  const auto score = [&](const Candidate& block) {
    return static_cast<double>((clock - block.filled_at + 1) * (setup.block_units - block.valid)) /
           block.valid;
  };
  for (std::uint32_t block = 0; block < 400; ++block) policy->add(blocks.emplace_back(filled(block)));

  for (int round = 0; round < 3000; ++round) {
    for (int write = 0; write < 6; ++write) {
      Candidate& block = blocks[random.below(blocks.size())];
      if (block.valid == 0) continue;
      --block.valid;
      policy->update(block);
    }
    clock += random.below(round % 100 ? 8 : 2000);
    double highest = 0;
    for (const Candidate& block : blocks) highest = std::max(highest, score(block));
    Candidate& victim = blocks[policy->choose(clock)];
    ASSERT_EQ(score(victim), highest) << "in round " << round;
    policy->remove(victim);
    policy->add(victim = filled(victim.block));
  }
}

TEST(Victims, TheEraseFollowsReadsThatWait) {
  Config config;
  config.spare = 0.25;
  Rig rig(tiny(), config);
  rig.keep_log = true;
  rig.depth = 1000;
  rig.write(0, 96);
  rig.write(0, 7);
  rig.write(8, 7);
  rig.write(16, 2);
  rig.drain();
  ASSERT_EQ(rig.count(Op::erase), 0);

  rig.write(24);  // Opens the last block but one, so block 0 is collected.
  const auto& read = rig.read(7);
  rig.drain();
  const auto erase =
      std::find_if(rig.log.begin(), rig.log.end(), [](const auto& sent) { return sent.op == Op::erase; });
  ASSERT_NE(erase, rig.log.end());
  EXPECT_EQ(erase->row.block, 0);
  EXPECT_EQ(erase[-1].request, read.id);
  EXPECT_FALSE(erase[-1].background);
  EXPECT_EQ(erase[-1].row.block, 0);
  EXPECT_EQ(read.times.collection, 550 * us);
}

TEST(Amplification, FifoFollowsLambertAndGreedyIsNoHigher) {
  EXPECT_NEAR(lambert_amplification(1.25), 2.69, 0.005);
  for (const double a : {1.1, 1.25, 1.6}) {
    const double spare = 1 - (256 - 2) / a / 256;  // A free and an open block are out of circulation.
    std::map<std::string, double> measured;
    for (const char* gc : {"fifo", "greedy", "d-choices"}) {
      Config config = steady(spare, gc);
      config.precondition = false;
      config.prefill = 1;
      Rig rig(one_plane(256, 32), config);
      amplification_of_next(rig, 3 * rig.host_pages());
      measured[gc] = amplification_of_next(rig, 2 * rig.host_pages());
    }
    EXPECT_NEAR(measured["fifo"] / lambert_amplification(a), 1, 0.03) << a;
    EXPECT_LE(measured["greedy"], measured["fifo"]);
    EXPECT_LT(measured["greedy"], measured["d-choices"]);
  }
}

TEST(Amplification, OneChoiceIsRandomChoice) {
  Config config = steady(0.25, "d-choices");
  config.gc_choices = 1;
  Rig rig(one_plane(512, 16), config);
  const double a = 510 / (512 * 0.75);
  EXPECT_NEAR(amplification_of_next(rig, 20000) / (a / (a - 1)), 1, 0.03);
}

TEST(Amplification, IsSteadyFromTheStartAfterPreconditioning) {
  hw::Config hardware = one_plane(256, 32);
  hardware.geometry.channels = 4;
  for (const auto& row : Policies().gc) {
    Rig rig(hardware, steady(0.2, row.name));
    const double first_tenth = amplification_of_next(rig, rig.host_pages() / 5);
    amplification_of_next(rig, rig.host_pages());
    EXPECT_NEAR(first_tenth / amplification_of_next(rig, rig.host_pages()), 1, 0.05) << row.name;
  }
}

TEST(Amplification, SequentialWritesMoveNothing) {
  Config config;
  config.spare = 0.25;
  Rig rig(tiny(), config);
  for (int pass = 0; pass < 5; ++pass) rig.write(0, rig.host_pages());
  rig.verify();
  EXPECT_EQ(rig.stats().write_amplification(), 1);
}

TEST(Collection, CopybackMovesEveryPageInsideItsPlane) {
  Config config = steady(0.25);
  config.copyback = true;
  Rig rig(tiny(), config);
  rig.write_randomly(500);
  rig.drain();
  EXPECT_GT(rig.stats().copybacks, 500);
  EXPECT_EQ(rig.stats().gc_page_moves, rig.count(Op::copy_program));
  EXPECT_EQ(rig.count(Op::read), 0);
  rig.verify();
}

TEST(Collection, InIdleTimeItPreparesForABurst) {
  Config config = steady(0.5);
  config.gc_idle_after = 10 * ms;
  config.gc_idle_free_blocks = 6;
  Rig rig(tiny(), config);
  rig.keep_log = true;
  rig.drain();
  EXPECT_EQ(rig.log.at(0).times.started, 10 * ms);
  EXPECT_EQ(rig.stats().free_pages / 8, 6);
  EXPECT_EQ(rig.stats().gc_idle_blocks, rig.count(Op::erase));
  const auto& burst = rig.write(0, 32);
  rig.verify();
  EXPECT_EQ(burst.latency(), 32 * 500 * us);
}

TEST(Collection, YieldingBoundsAReadsWait) {
  const auto longest_read = [](bool yield) {
    Config config = steady(0.15);
    config.gc_yield = yield;
    Rig rig(one_plane(64, 32), config);
    Time longest = 0;
    for (int count = 0; count < 300; ++count) {
      rig.wait_for(rig.write(count * 7 % 1000));
      const auto& read = rig.read(1500);
      rig.wait_for(read);
      longest = std::max(longest, read.latency());
    }
    rig.drain();
    return longest;
  };
  EXPECT_LE(longest_read(true), (3000 + 50) * us);
  EXPECT_GT(longest_read(false), 10 * 550 * us);
}

Wear wear_with_cold_data(bool dynamic, std::uint32_t gap, std::uint32_t free_blocks,
                         std::uint64_t hot_pages) {
  Config config;
  config.spare = 0.5;
  config.gc_free_blocks = free_blocks;
  config.dynamic_wear_levelling = dynamic;
  config.static_wear_gap = gap;
  Rig rig(one_plane(32, 8), config);
  rig.write(0, rig.host_pages());
  for (int round = 0; round < 1000; ++round) {
    rig.write_randomly(40, hot_pages);
    if (!gap && free_blocks > 1) rig.write_randomly(1);
  }
  rig.verify();
  return rig.stats().wear;
}

TEST(Wear, StaticLevellingBoundsTheSpread) {
  const Wear plain = wear_with_cold_data(false, 0, 1, 16);
  EXPECT_EQ(plain.min, 0);
  EXPECT_GT(plain.max, 250);
  const Wear levelled = wear_with_cold_data(false, 10, 1, 16);
  EXPECT_LE(levelled.max - levelled.min, 2 * 10);
  EXPECT_LT(levelled.mean, 1.15 * plain.mean);
}

TEST(Wear, DynamicLevellingNarrowsTheSpread) {
  EXPECT_LT(wear_with_cold_data(true, 0, 8, 16).deviation,
            wear_with_cold_data(false, 0, 8, 16).deviation / 2);
}

TEST(Failures, FactoryBadBlocksAreNeverUsed) {
  hw::Config hardware = one_plane(40, 8);
  hardware.nand.bad_blocks = 0.2;
  Rig rig(hardware, steady(0.4));
  rig.keep_log = true;
  rig.write_randomly(2000);
  rig.verify();
  std::set<std::uint32_t> used;
  for (const hw::Command& command : rig.log) used.insert(command.row.block);
  EXPECT_EQ(used.size(), 32);
  hw::CellStore store(hardware);
  const hw::Cells cells(hardware, hw::DieId{0}, store);
  for (const std::uint32_t bad : cells.factory_bad_blocks(0)) EXPECT_EQ(used.count(bad), 0);
  EXPECT_EQ(rig.stats().bad_pages, 64);
}

TEST(Failures, AFailedBlockIsEmptiedAndRetired) {
  hw::Config hardware = one_plane(64, 8);
  hardware.nand.program_fail_rate = 1e-9;
  Rig rig(hardware, steady(0.5));
  std::set<std::uint32_t> failed;
  std::uint64_t commands = 0;
  rig.fails = [&](const hw::Command& command) {
    if (command.op == Op::read) return false;
    EXPECT_EQ(failed.count(command.row.block), 0);
    return ++commands % 301 == 0 && failed.insert(command.row.block).second;
  };
  rig.write_randomly(3000);
  rig.verify();
  const Stats stats = rig.stats();
  EXPECT_GT(stats.program_failures, 0);
  EXPECT_GT(stats.erase_failures, 0);
  EXPECT_EQ(stats.retired_blocks, failed.size());
  EXPECT_EQ(stats.bad_pages, 8 * failed.size());
}

TEST(Failures, AWornPlaneHandsItsPagesToOthersAndAWornDriveSaysSo) {
  hw::Config hardware = one_plane(32, 8);
  hardware.geometry.channels = 2;
  hardware.nand.erase_fail_rate = 1e-9;
  Rig rig(hardware, steady(0.5));
  std::uint64_t erases = 0;
  rig.fails = [&](const hw::Command& command) {
    const bool wears =
        command.die.channel == 0 ? rig.stats().retired_blocks < 14 : rig.stats().redirected_pages > 500;
    return command.op == Op::erase && wears && ++erases % 20 == 0;
  };
  EXPECT_THAT([&] { rig.write_randomly(1000000); },
              testing::ThrowsMessage<RunError>(testing::HasSubstr("worn out")));
  EXPECT_GT(rig.stats().redirected_pages, 500);
}

}  // namespace
}  // namespace nandscope::ftl
