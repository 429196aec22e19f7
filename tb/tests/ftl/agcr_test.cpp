// The cost policies: AGCR and its baselines.
#include <gmock/gmock.h>

#include "tb/tests/ftl/rig.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::ftl {
namespace {

using hw::Op;
using testing::ElementsAre;
using testing::HasSubstr;

struct Agcr : testing::Test {
  Agcr() {
    hardware.nand.ispp.enabled = true;
    config.cost = "agcr";
    config.spare = 0.5;
  }

  void start() { rig.emplace(hardware, config).keep_log = true; }

  /// One after another on one page: r reads, w writes, t trims, and a dot leaves the drive idle.
  void play(std::string_view script, std::uint64_t lpn = 0) {
    for (const char action : script) {
      if (action == '.') {
        rig->drain();
      } else {
        rig->wait_for(action == 'r' ? rig->read(lpn) : action == 'w' ? rig->write(lpn) : rig->trim(lpn));
      }
    }
  }

  /// A letter for each program: coarse, medium or fine.
  std::string steps() {
    std::string letters;
    for (const Logged& job : rig->logged(Op::program)) letters += "cmf"[static_cast<int>(job.step)];
    return letters;
  }

  std::string steps_of(std::string_view script) {
    start();
    play(script);
    return steps();
  }

  hw::Config hardware = tiny();
  Config config;
  std::optional<Rig> rig;
};

TEST_F(Agcr, AWriteIsCheapOnlyIfTheWindowHoldsNothingElse) {
  EXPECT_EQ(steps_of("wwwrwww"), "mccmcc");
  config.agcr.window = 3;
  EXPECT_EQ(steps_of("wwwrwww"), "mccmmc");
  config.agcr.window = 1;
  EXPECT_EQ(steps_of("wwwrwww"), "cccccc");
  config.agcr.window = 16;
  EXPECT_EQ(steps_of('r' + std::string(17, 'w')), std::string(15, 'm') + "cc");
}

TEST_F(Agcr, AReadOnlyPageWithTheLowCostTagIsRewrittenOnce) {
  EXPECT_EQ(steps_of("wwrrr.rr."), "mcf");
  const Stats stats = rig->stats();
  EXPECT_THAT(stats.reads_by_step, ElementsAre(3, 0, 2));
  EXPECT_THAT(stats.writes_by_step, ElementsAre(1, 1, 0));
  EXPECT_EQ(stats.rewrites, 1);
  EXPECT_EQ(stats.host_accesses, 7);
  EXPECT_EQ(stats.rmw_reads, 0);
  EXPECT_THAT(stats.die_writes, ElementsAre(2));
}

TEST_F(Agcr, NoOtherPageIsRewritten) {
  EXPECT_EQ(steps_of("wwr."), "mc") << "interleaved";
  EXPECT_EQ(steps_of("wrrr."), "m") << "no tag";
  EXPECT_EQ(steps_of("wwrrw."), "mcm") << "written meanwhile";
  EXPECT_EQ(steps_of("wwrrt.r."), "mc") << "trimmed meanwhile";
}

TEST_F(Agcr, RewritesWaitForQuietAndStopWhenItEnds) {
  config.initial_cost = hw::IsppStep::coarse;
  start();
  for (const std::uint64_t lpn : {0, 1, 2}) play("rr", lpn);
  rig->step();
  EXPECT_EQ(rig->log.back().times.started, 6 * 50 * us + config.rewrite_after);
  play("r", 9);
  while (rig->stats().rewrites == 0) rig->step();
  EXPECT_EQ(rig->count(Op::read), 6 + 1 + 1);
  rig->drain();
  EXPECT_EQ(steps(), "fff");
}

TEST_F(Agcr, PagesAlreadyOnTheDriveHaveTheInitialCost) {
  for (const double prefill : {0.0, 1.0}) {
    for (const hw::IsppStep step : {hw::IsppStep::coarse, hw::IsppStep::medium, hw::IsppStep::fine}) {
      config.prefill = prefill;
      config.initial_cost = step;
      EXPECT_EQ(steps_of("rr."), step == hw::IsppStep::coarse ? "f" : "");
      EXPECT_EQ(rig->stats().reads_by_step[static_cast<std::size_t>(step)], 2);
    }
  }
}

TEST_F(Agcr, TheOldPageOfAPartialWriteIsNoAccess) {
  start();
  for (int count = 0; count < 3; ++count) rig->wait_for(rig->send(RequestOp::write, 0, 512));
  EXPECT_EQ(steps(), "mcc");
  EXPECT_EQ(rig->stats().identification.reads, 0);
}

TEST_F(Agcr, CollectionWritesAPageAsItsClassAsksAndLeavesItsHistory) {
  config.gc = "fifo";
  start();
  play("wrr", 60);
  play("rw", 61);
  play("ww", 62);
  rig->log.clear();
  rig->write_randomly(600, 50);
  rig->drain();
  std::map<std::uint64_t, std::set<hw::IsppStep>> moves;
  for (const Logged& job : rig->logged(Op::program)) moves[job.lpn].insert(job.step);
  EXPECT_THAT(moves[60], ElementsAre(hw::IsppStep::fine));
  EXPECT_THAT(moves[61], ElementsAre(hw::IsppStep::medium));
  EXPECT_THAT(moves[62], ElementsAre(hw::IsppStep::coarse));
}

TEST_F(Agcr, AccuracyIsJudgedInHindsight) {
  start();
  play('w' + std::string(19, 'r'), 0);  // Read-only at 95%; the first two accesses seem interleaved.
  play("www", 1);                       // The first seems interleaved.
  play("rwwr", 2);                      // Interleaved; the third seems write-only.
  const Identification found = rig->stats().identification;
  EXPECT_EQ(found.pages, 3);
  EXPECT_EQ(found.reads, 21);
  EXPECT_EQ(found.writes, 6);
  EXPECT_EQ(found.correct, 18 + 2 + 3);
  EXPECT_EQ(found.reads_of_read_only, 19);
  EXPECT_EQ(found.writes_of_write_only, 3);

  rig->ftl.reset_stats();
  play("w", 1);
  EXPECT_EQ(rig->stats().identification.correct, 1) << "the history outlives a warm-up";
}

TEST_F(Agcr, QueueAwareHurriesWhileWorkWaits) {
  config.cost = "queue-aware";
  start();
  rig->wait_for(rig->write(0, 3));
  rig->write(4);
  rig->read(9);
  rig->drain();
  EXPECT_EQ(steps(), "ccfc");
}

TEST_F(Agcr, FixedIsMediumThroughout) {
  config.cost = "fixed";
  EXPECT_EQ(steps_of("wwwrrr."), "mmm");
}

TEST_F(Agcr, IsRefusedWhereAPageHasNoStepOfItsOwn) {
  const auto refusal = [this] { return tb::refusal([this] { validate(hardware, config); }); };
  hardware.nand.bits_per_cell = 2;
  hardware.nand.one_pass = true;
  EXPECT_THAT(refusal(), AllOf(HasSubstr("ftl.cost = \"agcr\""), HasSubstr("nand.one_pass")));
  hardware = tiny();
  config.cost = "queue-aware";
  EXPECT_THAT(refusal(), AllOf(HasSubstr("ftl.cost = \"queue-aware\""), HasSubstr("nand.ispp.enabled")));
  config.cost = "fixed";
  config.initial_cost = hw::IsppStep::fine;
  EXPECT_THAT(refusal(), HasSubstr("ftl.initial_cost"));
}

}  // namespace
}  // namespace nandscope::ftl
