#include "hw/kernel/timeline.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "hw/base/random.h"
#include "hw/kernel/die_alarm.h"

namespace nandscope::hw {
namespace {

struct Firmware : sc_core::sc_module {
  Firmware(const sc_core::sc_module_name& name, Timeline& timeline, std::string& shared_log)
      : sc_module(name), turn(timeline), log(shared_log) {
    using SC_CURRENT_USER_MODULE [[maybe_unused]] = Firmware;
    SC_THREAD(work);
    sensitive << turn.event();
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
  DieAlarmQueue dies(timeline);
  DieAlarm die0(dies, [&] { log += "die0 "; });
  DieAlarm die1(dies, [&] { log += "die1 "; });
  DieAlarm die2(dies, [&] { log += "die2 "; });
  for (Alarm* alarm : {&decision, &arrival, &bus}) alarm->set(5 * ns);
  for (DieAlarm* alarm : {&die1, &die2, &die0}) alarm->set(5 * ns);
  firmware.turn.request(5 * ns);

  sc_core::sc_start();

  EXPECT_EQ(log, "die0 die1 die2 bus arrival firmware decision ");
}

TEST(Timeline, RingsEachAlarmOnceAtItsLastSetting) {
  constexpr std::size_t of_each_kind = 200;
  using Ring = std::pair<Time, std::size_t>;
  Timeline timeline("timeline");
  DieAlarmQueue queue(timeline);
  std::deque<DieAlarm> dies;
  std::deque<Alarm> buses;
  std::vector<Ring> rung, expected;
  for (std::size_t number = 0; number < 2 * of_each_kind; ++number) {
    const auto ring = [&, number] { rung.emplace_back(timeline.now(), number); };
    if (number < of_each_kind) dies.emplace_back(queue, ring);
    if (number >= of_each_kind) buses.emplace_back(timeline, Stage::bus, ring);
    expected.emplace_back(never, number);
  }
  Random random(1);
  for (int setting = 0; setting < 2000; ++setting) {
    auto& [time, number] = expected[random.below(expected.size())];
    time = random.chance(0.1) ? never : static_cast<Time>(random.below(50)) * ns;
    if (number >= of_each_kind) {
      buses[number - of_each_kind].set(time);
    } else {
      time == never ? dies[number].cancel() : dies[number].set(time);
    }
  }

  sc_core::sc_start();

  std::sort(expected.begin(), expected.end());
  expected.erase(std::lower_bound(expected.begin(), expected.end(), Ring{never, 0}), expected.end());
  EXPECT_EQ(rung, expected);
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
