// MBM and its baselines, TBM and Sprinkler.
#include <gmock/gmock.h>

#include "ftl/allocation/channel_caps.h"
#include "tb/tests/ftl/rig.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::ftl {
namespace {

using hw::Op;
using testing::ElementsAre;
using testing::HasSubstr;
using Numbers = std::vector<std::uint64_t>;
using Operations = std::vector<Numbers>;

Numbers caps(const Numbers& queues, std::uint64_t writes) {
  std::vector<ChannelCaps::Channel> channels;
  for (const std::uint64_t queued : queues) channels.push_back({0, queued});
  ChannelCaps().share(channels, writes);
  Numbers found;
  for (const ChannelCaps::Channel& channel : channels) found.push_back(channel.cap);
  return found;
}

TEST(ChannelMaxSubs, FillsTheSlidesQueuesLevelByLevel) {
  EXPECT_THAT(caps({3, 13, 5, 10}, 2), ElementsAre(2, 0, 0, 0));
  EXPECT_THAT(caps({3, 13, 5, 10}, 12), ElementsAre(7, 0, 5, 0));
  EXPECT_THAT(caps({3, 13, 5, 10}, 21), ElementsAre(10, 0, 8, 3));
  EXPECT_THAT(caps({3, 13, 5, 10}, 29), ElementsAre(12, 2, 10, 5));
}

TEST(ChannelMaxSubs, LeavesTheQueuesThatOneWriteAtATimeWould) {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    Numbers queues(1 + random.below(8));
    for (std::uint64_t& queued : queues) queued = random.below(12);
    const std::uint64_t writes = random.below(50);
    Numbers filled = caps(queues, writes);
    for (std::size_t channel = 0; channel < queues.size(); ++channel) filled[channel] += queues[channel];
    for (std::uint64_t write = 0; write < writes; ++write) ++*std::min_element(queues.begin(), queues.end());
    ASSERT_THAT(filled, testing::UnorderedElementsAreArray(queues));
  }
}

struct Mbm : testing::Test {
  Mbm() {
    hardware.geometry.planes = 2;
    config.allocation = "mbm";
    config.spare = 0.5;
  }

  void start() { rig.emplace(hardware, config).keep_log = true; }

  /// The programs sent so far, counted by one part of their address.
  Numbers programs_by(std::uint16_t hw::DieAddress::*level, std::size_t size) {
    rig->drain();
    Numbers counts(size);
    for (const Logged& job : rig->logged(Op::program)) ++counts[job.die.*level];
    rig->log.clear();
    return counts;
  }

  /// The pages of each array operation, on a drive of one die.
  Operations operations(Op op) {
    rig->drain();
    Operations found;
    Time last = never;
    for (const Logged& job : rig->logged(op)) {
      if (job.task == Task::collect) continue;
      if (std::exchange(last, job.times.started) != job.times.started) found.emplace_back();
      found.back().push_back(job.lpn);
    }
    return found;
  }

  /// Pages 2n and 2n + 1 are page n of planes 0 and 1. All the reads arrive together.
  Operations schedule(const char* scheduler, const std::vector<std::pair<int, int>>& reads) {
    config.allocation = "PCWD";
    config.prefill = 1;
    config.scheduler = scheduler;
    start();
    for (const auto& [lpn, pages] : reads) rig->read(lpn, pages);
    return operations(Op::read);
  }

  hw::Config hardware = tiny();
  Config config;
  std::optional<Rig> rig;
};

TEST_F(Mbm, TwelveWritesLevelQueuesOf3And13And5And10) {
  hardware.geometry.channels = hardware.geometry.ways = 4;
  hardware.geometry.dies = 2;
  config.prefill = 1;
  for (const bool balance : {true, false}) {
    config.mbm.balance_channels = balance;
    start();
    const Numbers queues{3, 13, 5, 10};
    for (std::uint64_t channel = 0; channel < 4; ++channel) {
      for (std::uint64_t read = 0; read < queues[channel]; ++read) rig->read(channel + 32 * read);
    }
    rig->write(1000, 12);
    EXPECT_EQ(programs_by(&hw::DieAddress::channel, 4),
              (balance ? Numbers{7, 0, 5, 0} : Numbers{3, 3, 3, 3}));
  }
}

TEST_F(Mbm, ALaggingPlaneCatchesUpAndThenPlanesGoTogether) {
  start();
  rig->wait_for(rig->write(0));
  rig->write(1, 5);
  EXPECT_EQ(operations(Op::program), (Operations{{0}, {1}, {2, 3}, {4, 5}}));

  config.mbm.align_planes = false;
  start();
  rig->write(0, 3);
  EXPECT_EQ(operations(Op::program), (Operations{{0}, {1}, {2}}));
}

TEST_F(Mbm, APlaneAtTheEndOfABlockLagsOneAtTheStartOfTheNext) {
  start();
  rig->wait_for(rig->write(0, 15));
  rig->log.clear();
  rig->write(20, 3);
  EXPECT_EQ(operations(Op::program), (Operations{{20}, {21, 22}}));
}

TEST_F(Mbm, ABlockForCollectionKeepsThePlanesAligned) {
  const auto lone_programs = [this](bool gc_block) {
    config.mbm.gc_block = gc_block;
    start();
    rig->write_randomly(2000);
    const Operations all = operations(Op::program);
    EXPECT_GT(rig->stats().gc_page_moves, 100);
    return std::count_if(all.begin(), all.end(), [](const Numbers& pages) { return pages.size() == 1; });
  };
  EXPECT_LT(2 * lone_programs(true), lone_programs(false));
}

TEST_F(Mbm, TheChipOfTheLeastDegreeIsRealignedFirst) {
  hardware.geometry.ways = 3;
  hardware.geometry.dies = 2;
  for (const bool min_chips : {true, false}) {
    config.mbm.min_chips = min_chips;
    start();
    rig->write(0);  // It leaves degrees of 3, 4 and 4.
    EXPECT_THAT(programs_by(&hw::DieAddress::way, 3), ElementsAre(1, 0, 0));
    rig->write(1, 7);
    EXPECT_EQ(programs_by(&hw::DieAddress::way, 3), (min_chips ? Numbers{3, 4, 0} : Numbers{1, 4, 2}));
  }
}

TEST_F(Mbm, TheChipOfTheMostDegreeComesNext) {
  hardware.geometry.ways = 3;
  hardware.geometry.dies = 2;
  start();
  rig->read(96, 2);  // It leaves degrees of 2, 2 and 4.
  rig->write(0, 6);
  EXPECT_THAT(programs_by(&hw::DieAddress::way, 3), ElementsAre(2, 0, 4));
}

TEST_F(Mbm, PagesUnderALongReadAreSpreadEvenlyOverTheDies) {
  hardware.geometry.ways = 4;
  for (const std::uint64_t threshold : {3 * page, 4 * page, 0 * page}) {
    config.mbm.read_threshold = threshold;
    start();
    rig->wait_for(rig->read(8, 4));
    rig->write(8, 4);
    EXPECT_EQ(programs_by(&hw::DieAddress::way, 4),
              (threshold == 3 * page ? Numbers{1, 1, 1, 1} : Numbers{2, 2, 0, 0}));
  }
}

TEST_F(Mbm, ReadsThatKeepEveryDieBusyStarveNoWrite) {
  config.max_overtakes = 5;
  start();
  rig->depth = 3;
  rig->read(10);
  const auto& write = rig->write(0);
  for (int count = 0; count < 100; ++count) rig->read(10);
  rig->drain();
  EXPECT_EQ(write.latency(), (1 + 6) * 50 * us + 500 * us);
}

TEST_F(Mbm, ReadsGoInParallelOnlyIfNoEarlierRequestWaitsForIt) {
  EXPECT_EQ(schedule("mbm", {{0, 1}, {1, 1}, {2, 1}}), (Operations{{0, 1}, {2}}));
  EXPECT_EQ(schedule("mbm", {{0, 1}, {2, 1}, {1, 1}}), (Operations{{0}, {2}, {1}}));
  EXPECT_EQ(schedule("mbm", {{0, 4}}), (Operations{{0, 1}, {2, 3}}));
}

TEST_F(Mbm, TbmTakesAPartnerFromBehindEarlierRequests) {
  const std::vector<std::pair<int, int>> reads{{0, 1}, {5, 1}, {1, 1}};
  EXPECT_EQ(schedule("tbm", reads), (Operations{{0, 1}, {5}}));
  EXPECT_EQ(schedule("fifo", reads), (Operations{{0}, {5}, {1}}));
}

TEST_F(Mbm, SprinklerRanksByDepthThenConnectivityThenAge) {
  EXPECT_EQ(schedule("sprinkler", {{8, 1}, {10, 1}, {0, 1}, {1, 1}, {2, 2}}),
            (Operations{{2, 3}, {0, 1}, {8}, {10}}));
  config.max_overtakes = 2;
  EXPECT_EQ(schedule("sprinkler", {{14, 1}, {0, 6}}), (Operations{{0, 1}, {2, 3}, {14}, {4, 5}}));
}

TEST_F(Mbm, TbmTakesTheDieFromTheAddressAndThePlanesInTurn) {
  hardware.geometry.channels = 2;
  config.allocation = "tbm";
  start();
  for (const std::uint64_t lpn : {0, 4, 8, 12}) rig->write(lpn);  // CWDP has these on one plane.
  rig->drain();
  Numbers by_plane(2);
  for (const Logged& program : rig->logged(Op::program)) ++by_plane[program.row.plane];
  EXPECT_THAT(by_plane, ElementsAre(2, 2));
  EXPECT_THAT(programs_by(&hw::DieAddress::channel, 2), ElementsAre(4, 0));
}

TEST_F(Mbm, TbmCollectsTwinBlocksTogether) {
  const auto twin_share = [this](const char* allocation) {
    config.allocation = allocation;
    start();
    rig->write_randomly(2000);
    rig->verify();
    const std::vector<Logged> erases = rig->logged(Op::erase);
    double twins = 0;
    for (std::size_t index = 1; index < erases.size(); ++index)
      twins += 2 * (erases[index].row.block == erases[index - 1].row.block);
    return twins / static_cast<double>(erases.size());
  };
  EXPECT_GT(twin_share("tbm"), 0.8);
  EXPECT_LT(twin_share("mbm"), 0.3);
}

TEST_F(Mbm, TbmIsRefusedWithoutMultiplaneCommands) {
  const auto refusal = [this] { return tb::refusal([this] { validate(hardware, config); }); };
  config.allocation = "tbm";
  hardware.controller.multiplane = false;
  EXPECT_THAT(refusal(), HasSubstr("ftl.allocation = \"tbm\""));
  hardware = tiny();
  config.allocation = "mbm";
  config.scheduler = "tbm";
  EXPECT_THAT(refusal(), AllOf(HasSubstr("ftl.scheduler = \"tbm\""), HasSubstr("drive.planes")));
}

}  // namespace
}  // namespace nandscope::ftl
