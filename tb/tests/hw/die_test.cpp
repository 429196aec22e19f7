// A die's rules.
#include "rig.h"
#include "tb/tests/support/splices.h"

namespace nandscope::hw {
namespace {

TEST(Die, ReturnsWhatWasProgrammedUntilTheErase) {
  Rig rig(one_channel("ics"));
  const auto& program = rig.add(0, Op::program, 0, 0, {1, 5, 0});
  const auto& before = rig.add(0, Op::read, 0, 0, {1, 5, 0});
  rig.add(0, Op::erase, 0, 0, {1, 5, 0});
  const auto& after = rig.add(0, Op::read, 0, 0, {1, 5, 0});
  sc_core::sc_start();

  EXPECT_EQ(before.tag, program.tag);
  EXPECT_EQ(after.tag, erased_tag);
}

TEST(Die, RefusesOverwritesAndPagesOutOfOrder) {
  Rig rig(one_channel("ics"));
  rig.expect_violations = true;
  rig.add(0, Op::program, 0, 0, {0, 0, 3});
  const auto& overwrite = rig.add(0, Op::program, 0, 0, {0, 0, 3});
  const auto& backwards = rig.add(0, Op::program, 0, 0, {0, 0, 1});
  rig.add(0, Op::copy_program, 0, 0, {1, 0, 0});
  const auto& outside = rig.add(0, Op::read, 0, 0, {0, 2048, 0});
  sc_core::sc_start();

  EXPECT_EQ(rules_broken(rig),
            (std::vector<std::string>{"erase-before-program", "page-order", "copyback-source"}));
  EXPECT_TRUE(overwrite.failed && backwards.failed);
  EXPECT_FALSE(outside.accepted);
}

TEST(Die, GarblesDataResumedAtTheWrongColumn) {
  Tamper tamper("tamper", [](Phase& phase) { phase.column += phase.is_resume() ? 2 : 0; });
  Rig rig(one_channel("ics"), &tamper);
  rig.expect_violations = true;
  const auto& program = rig.add(0, Op::program, 0, 0);
  const auto& read = rig.add(1 * ms, Op::read, 0, 0);
  rig.add(1100 * us, Op::erase, 1, 0);
  sc_core::sc_start();

  EXPECT_EQ(rules_broken(rig), std::vector<std::string>{"resume-column"});
  EXPECT_NE(read.tag, program.tag);
}

TEST(Die, RefusesPlanesWithDifferentPages) {
  Tamper tamper("tamper", [](Phase& phase) { phase.row.page += phase.closing == Closing::program_plane; });
  Rig rig(one_channel("ics"), &tamper);
  rig.expect_violations = true;
  rig.add(0, Op::program, 0, 0, {0, 0, 0});
  rig.add(0, Op::program, 0, 0, {1, 0, 0});
  sc_core::sc_start();

  EXPECT_EQ(rules_broken(rig), std::vector<std::string>{"plane-address"});
}

TEST(Die, RefusesAWordLineFromTwoBlocks) {
  Tamper tamper("tamper", [](Phase& phase) { phase.row.block += phase.closing == Closing::program_page; });
  Config config = one_channel("ics");
  config.nand.one_pass = true;
  Rig rig(config, &tamper);
  rig.expect_violations = true;
  for (std::uint32_t page = 0; page < 3; ++page) rig.add(0, Op::program, 0, 0, {0, 0, page});
  sc_core::sc_start();

  EXPECT_EQ(rules_broken(rig), std::vector<std::string>{"plane-address"});
}

TEST(Die, RefusesCommandsWhileBusyOrNotEnabled) {
  // The commands for die 1 go astray, to its busy sibling.
  Tamper to_sibling("to_sibling", [](Phase& phase) { phase.die.die = 0; });
  WireFault stuck_high("way1.ce_n", never);
  Rig busy(one_channel("ics"), &to_sibling);
  Rig disabled(one_channel("ics"), &stuck_high);
  for (Rig* rig : {&busy, &disabled}) {
    rig->expect_violations = rig->expect_stall = true;
    rig->add(0, Op::erase, 0, 0);
    rig->add(1 * us, Op::erase, rig == &disabled, 1);
  }
  sc_core::sc_start(1, sc_core::SC_MS);

  EXPECT_EQ(rules_broken(busy), std::vector<std::string>{"busy-die"});
  EXPECT_EQ(rules_broken(disabled), std::vector<std::string>{"not-enabled"});
}

TEST(Die, RefusesDataThatWasNotRead) {
  Tamper tamper("tamper", [](Phase& phase) { phase.row.page += phase.opening == Opening::select; });
  Rig rig(one_channel("ics"), &tamper);
  rig.expect_violations = true;
  rig.add(0, Op::read, 0, 0);
  sc_core::sc_start();

  EXPECT_EQ(rules_broken(rig), std::vector<std::string>{"no-data"});
}

TEST(Die, RefusesAResumeOfNothingAndAnEraseWhileSuspended) {
  Tamper to_resume("to_resume", [](Phase& phase) {
    if (phase.closing == Closing::erase) phase.closing = Closing::resume;
  });
  Tamper to_erase("to_erase", [](Phase& phase) {
    if (phase.opening != Opening::read) return;
    phase.opening = Opening::erase;
    phase.closing = Closing::erase;
  });
  Config config = one_channel("ics");
  config.controller.suspend_erase = true;
  Rig idle(config, &to_resume), suspended(config, &to_erase);
  for (Rig* rig : {&idle, &suspended}) {
    rig->expect_violations = rig->expect_stall = true;
    rig->add(0, Op::erase, 0, 0);
  }
  suspended.add(100 * us, Op::read, 0, 0, {0, 1, 0}).urgent = true;
  sc_core::sc_start(1, sc_core::SC_MS);

  EXPECT_EQ(rules_broken(idle), std::vector<std::string>{"suspend"});
  EXPECT_EQ(rules_broken(suspended), std::vector<std::string>{"suspend"});
}

TEST(Die, RefusesBlocksThatAreBadFromTheFactory) {
  Config config = one_channel("ics");
  config.nand.bad_blocks = 0.02;
  Rig rig(config);
  rig.expect_violations = true;
  const auto& program =
      rig.add(0, Op::program, 0, 0, {1, rig.flash.cells(DieId{0}).factory_bad_blocks(1).at(7), 0});
  sc_core::sc_start();

  EXPECT_TRUE(program.failed);
  EXPECT_EQ(rules_broken(rig), std::vector<std::string>{"bad-block"});
}

TEST(Die, KeepsABlockWhoseEraseFails) {
  Config config = one_channel("ics");
  config.nand.erase_fail_rate = 1;
  Rig rig(config);
  const auto& program = rig.add(0, Op::program, 0, 0, {1, 5, 0});
  const auto& erase = rig.add(0, Op::erase, 0, 0, {1, 5, 0});
  const auto& read = rig.add(0, Op::read, 0, 0, {1, 5, 0});
  sc_core::sc_start();

  EXPECT_TRUE(erase.failed);
  EXPECT_EQ(read.tag, program.tag);
}

}  // namespace
}  // namespace nandscope::hw
