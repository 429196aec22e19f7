// One drive's agenda. It wakes the model through a single kernel event, and settles the order within an
// instant itself, because the kernel's order depends on what else is pending.
#pragma once

#include <systemc>

#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "hw/base/units.h"

namespace nandscope::hw {

/// The order within one instant. In each stage, the alarm that was made first goes first.
enum class Stage : std::uint8_t { dies, bus, arrivals, firmware, decisions };

class Alarm;
class ThreadTurn;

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

  /// A place in the sorted list of alarms.
  struct Link {
    Time time = never;
    std::uint64_t rank = 0;  // The stage, then the order of making.
    Link* next = nullptr;
  };

  void end_of_elaboration() override;
  /// A time above a rank, so that one comparison orders both. It is stale once its alarm has been set again.
  __extension__ using HeapEntry = unsigned __int128;
  static HeapEntry heap_entry(Time time, std::uint64_t rank) {
    return static_cast<HeapEntry>(time) << 64 | rank;
  }

  Time kernel_now() const;
  void run();
  void wake_at(Time time);

  // Dies are many and wait long, so they get a heap. Other alarms are few and mostly due soon: a list.
  std::priority_queue<HeapEntry, std::vector<HeapEntry>, std::greater<>> heap_;
  std::vector<Alarm*> die_alarms_;
  Link list_end_;
  Link* list_ = &list_end_;
  Link* last_linked_ =
      &list_end_;  // Channels in step set their alarms in order, so the next often follows it.
  std::uint32_t listed_alarms_ = 0;

  Time now_ = 0;
  bool running_ = false;
  bool held_ = false;             // A thread has the turn.
  ThreadTurn* thread_ = nullptr;  // The thread that takes turns.
  Time ps_per_tick_ = 1;  // One of these two is 1, by whether the kernel is coarser or finer than 1 ps.
  Time ticks_per_ps_ = 1;
  sc_core::sc_event timer_;
};

/// Calls its action at the time set. Make alarms during elaboration.
class Alarm : Timeline::Link {
 public:
  Alarm(Timeline& timeline, Stage stage, std::function<void()> action);
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  /// Replaces any earlier setting. `never` cancels it. May be called from any process.
  void set(Time when) {
    if (stage() == Stage::dies) {
      time = when;
      if (time != never) timeline_.heap_.push(Timeline::heap_entry(time, rank));
    } else {
      if (time != never) unlink();
      time = when;
      if (time != never) link();
    }
    if (!timeline_.running_) timeline_.wake_at(when);
  }
  void set_if_sooner(Time when) {
    if (when < time) set(when);
  }
  Time when() const { return time; }

 private:
  friend class Timeline;

  Stage stage() const { return static_cast<Stage>(rank >> 32); }

  bool follows(const Link& other) const { return other.time < time + (other.rank < rank); }

  void link() {
    Link* hint = std::exchange(timeline_.last_linked_, static_cast<Link*>(this));
    Link** place = follows(*hint) ? &hint->next : &timeline_.list_;
    while (follows(**place)) place = &(*place)->next;
    next = *place;
    *place = this;
  }

  void unlink() {
    Link** place = &timeline_.list_;
    while (*place != this) place = &(*place)->next;
    *place = next;
  }

  Timeline& timeline_;
  std::function<void()> action_;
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
  friend class Timeline;

  void grant();

  Timeline& timeline_;
  Alarm alarm_;
  sc_core::sc_event wake_;
  bool granted_ = false;
  bool asleep_ = false;
  bool started_ = false;
};

}  // namespace nandscope::hw
