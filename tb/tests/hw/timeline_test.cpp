#include "hw/kernel/timeline.h"

#include <gtest/gtest.h>

#include <string>

#include "hw/kernel/receiver.h"
#include "hw/kernel/sender.h"

namespace nandscope::hw {
namespace {

struct Firmware : sc_core::sc_module {
  Firmware(const sc_core::sc_module_name& name, Timeline& timeline, std::string& shared_log)
      : sc_module(name), turn(timeline), log(shared_log) {
    using SC_CURRENT_USER_MODULE [[maybe_unused]] = Firmware;
    SC_THREAD(work);
  }
  void work() {
    for (;;) {
      turn.await();
      log += "firmware ";
    }
  }
  ThreadTurn turn;
  std::string& log;
};

TEST(Timeline, OrdersAnInstantByStageThenByIndex) {
  Timeline timeline("timeline");
  std::string log;
  Firmware firmware("firmware", timeline, log);
  Alarm decision(timeline, Stage::decisions, [&] { log += "decision "; });
  Alarm arrival(timeline, Stage::arrivals, [&] { log += "arrival "; });
  Alarm bus(timeline, Stage::bus, [&] { log += "bus "; });
  Alarm die0(timeline, Stage::dies, [&] { log += "die0 "; });
  Alarm die1(timeline, Stage::dies, [&] { log += "die1 "; });
  Alarm die2(timeline, Stage::dies, [&] { log += "die2 "; });
  for (Alarm* alarm : {&decision, &die2, &die1, &arrival, &bus, &die0}) alarm->set(5 * ns);
  firmware.turn.request(5 * ns);

  sc_core::sc_start();

  EXPECT_EQ(log, "die0 die1 die2 bus arrival firmware decision ");
}

TEST(Timeline, KeepsPicosecondsOnACoarseKernel) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  Timeline timeline("timeline");
  Time seen = 0;
  Alarm alarm(timeline, Stage::bus, [&] { seen = timeline.now(); });
  alarm.set(7 * day + 5 * ps);

  sc_core::sc_start();

  EXPECT_EQ(seen, 7 * day + 5 * ps);
  EXPECT_EQ(sc_core::sc_time_stamp().value(), 7 * day / ns + 1);
}

}  // namespace
}  // namespace nandscope::hw
