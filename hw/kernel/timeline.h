// One drive's agenda. It wakes the model through a single kernel event, and settles the order within an
// instant itself, because the kernel's order depends on what else is pending.
#pragma once

#include <systemc>

#include <array>
#include <functional>
#include <vector>

#include "hw/base/units.h"

namespace nandscope::hw {

/// The order within one instant. In each stage, the alarm that was made first goes first.
enum class Stage : std::uint8_t { dies, bus, arrivals, firmware, decisions };

class Timeline : public sc_core::sc_module {
 public:
  explicit Timeline(const sc_core::sc_module_name& name);

  /// Exact picoseconds, whatever the kernel's resolution.
  Time now() const { return running_ ? now_ : kernel_now(); }

  Time from_kernel(const sc_core::sc_time& time) const;
  /// Rounds up to the kernel's resolution.
  sc_core::sc_time to_kernel(Time time) const;

 private:
  friend class Alarm;
  friend class ThreadTurn;

  /// A tournament tree over one stage's alarms: entry 1 is the earliest, and the left one wins a tie.
  class Ranking {
   public:
    struct Entry {
      Time time = never;
      std::size_t alarm = 0;
    };

    std::size_t add(std::function<void()> action);
    void set(std::size_t alarm, Time time);
    Time time_of(std::size_t alarm) const { return tree_[leaves_ + alarm].time; }
    const Entry& first() const { return tree_[1]; }
    void fire_first();

   private:
    std::size_t leaves_ = 1;
    std::vector<Entry> tree_{2};
    std::vector<std::function<void()>> actions_;
  };

  Time kernel_now() const;
  void run();
  void wake_at(Time time);

  std::array<Ranking, 5> stages_;
  sc_core::sc_event timer_;
  Time now_ = 0;
  Time ps_per_tick_ = 1;  // One of these two is 1, by whether the kernel is coarser or finer than 1 ps.
  Time ticks_per_ps_ = 1;
  bool running_ = false;
  bool held_ = false;  // A thread has the turn.
};

/// Calls its action at the time set. Make alarms during elaboration.
class Alarm {
 public:
  Alarm(Timeline& timeline, Stage stage, std::function<void()> action);
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  /// Replaces any earlier setting. `never` cancels it. May be called from any process.
  void set(Time time) {
    ranking_.set(index_, time);
    if (!timeline_.running_) timeline_.wake_at(time);
  }
  void set_if_sooner(Time time) {
    if (time < when()) set(time);
  }
  Time when() const { return ranking_.time_of(index_); }

 private:
  Timeline& timeline_;
  Timeline::Ranking& ranking_;
  std::size_t index_;
};

/// Gives an SC_THREAD its place in the order of an instant, at Stage::firmware.
class ThreadTurn {
 public:
  explicit ThreadTurn(Timeline& timeline);

  /// Asks for a turn at `time`, unless an earlier one is due.
  void request(Time time) { alarm_.set_if_sooner(time); }

  /// Ends the thread's current turn and blocks until its next. Later stages wait for this call.
  void await();

 private:
  void grant();

  Timeline& timeline_;
  Alarm alarm_;
  sc_core::sc_event granted_event_;
  bool granted_ = false;
  bool asleep_ = false;
  bool started_ = false;
};

inline void Timeline::Ranking::set(std::size_t alarm, Time time) {
  Entry* tree = tree_.data();
  std::size_t node = leaves_ + alarm;
  tree[node].time = time;
  for (; node > 1; node /= 2) {
    // Masks in place of a branch, which no predictor could learn.
    const Entry rival = tree[node ^ 1];
    const Time rival_wins = -static_cast<Time>(rival.time - static_cast<Time>(node & 1) < time);
    time ^= (time ^ rival.time) & rival_wins;
    alarm ^= (alarm ^ rival.alarm) & static_cast<std::size_t>(rival_wins);
    tree[node / 2] = {time, alarm};
  }
}

}  // namespace nandscope::hw
