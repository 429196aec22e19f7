// One drive's agenda. It wakes the model through a single kernel event, and settles the order within an
// instant itself, because the kernel's order depends on what else is pending.
#pragma once

#include <systemc>

#include <algorithm>
#include <functional>
#include <utility>

#include "hw/base/lists.h"
#include "hw/base/schedule.h"

namespace nandscope::hw {

/// The order within one instant. In each stage, the alarm that was made first goes first.
enum class Stage : std::uint8_t { dies, bus, arrivals, firmware, decisions };

class Timeline : public sc_core::sc_module {
 public:
  explicit Timeline(const sc_core::sc_module_name& name);

  /// Exact picoseconds, whatever the kernel's resolution.
  Time now() const { return running_ ? now_ : std::max(now_, kernel_now()); }

  /// Temporal decoupling: each time it wakes, the timeline may run on to the end of TLM's global quantum.
  /// That is exact while nothing outside it acts on the drive, so whoever owns the simulation decides.
  void allow_run_ahead() { may_run_ahead_ = true; }
  /// Somebody follows the drive's pins or sockets. From now on it keeps in step with the kernel.
  void watch() {
    watched_ = true;
    synchronise();
  }
  /// Plain SystemC, with no short cut: it is watched, and its links use TLM's base protocol. For elaboration.
  void keep_true_time() { watched_ = true_time_ = true; }
  bool true_time() const { return true_time_; }
  bool watched() const { return watched_; }
  bool runs_ahead() const { return may_run_ahead_ && !watched_; }
  /// Runs no further ahead than the present instant, until the kernel has caught up.
  void synchronise() { limit_ = std::min(limit_, now()); }
  /// How far the timeline is ahead of the kernel: the delay to annotate on a call that leaves it.
  sc_core::sc_time lead() const { return to_kernel(std::max<Time>(0, now_ - kernel_now())); }
  /// When a call takes effect that comes with this annotated delay. It is never in the timeline's past.
  Time time_after(const sc_core::sc_time& delay) const;

  Time from_kernel(const sc_core::sc_time& time) const;
  /// Rounds up to the kernel's resolution.
  sc_core::sc_time to_kernel(Time time) const;

 private:
  friend class Alarm;
  friend class ThreadTurn;

  /// A place in the sorted list of alarms, which are few and mostly due soon. Its rank is the stage, then the
  /// order of making.
  struct Link : ChainHook, Moment {};

  void end_of_elaboration() override;
  Time kernel_now() const;
  void wake();
  void run();
  void wake_at(Time time);

  void link(Link& alarm) {
    auto before = agenda_.before_begin();
    if (alarm > agenda_.front()) {
      Link& hint = *std::exchange(last_linked_, &alarm);
      before = alarm > hint ? agenda_.iterator_to(hint) : agenda_.begin();
      while (alarm > *std::next(before)) ++before;
    } else if (!running_) {
      wake_at(alarm.time);  // The kernel always knows of the first alarm, and run() tells it of the next.
    }
    agenda_.insert_after(before, alarm);
  }
  void unlink(Link& alarm) { agenda_.erase(agenda_.iterator_to(alarm)); }

  Chain<Link, false> agenda_;
  Link* last_linked_ = &end_;  // Channels in step set their alarms in order, so the next often follows.
  Time now_ = 0;
  Time limit_ = 0;  // Of this run: the kernel's time, or the end of the quantum.
  bool running_ = false;
  bool held_ = false;  // A thread has the turn.
  bool may_run_ahead_ = false;
  bool watched_ = false;
  bool true_time_ = false;
  bool kernel_counts_ps_ = true;
  Link end_;  // Last in the agenda, and never due.
  std::uint32_t alarms_ = 0;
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
    if (time != never) timeline_.unlink(*this);
    time = when;
    if (when != never) timeline_.link(*this);
  }
  void set_if_sooner(Time when) {
    if (when < time) set(when);
  }
  Time when() const { return time; }

 private:
  friend class Timeline;

  Timeline& timeline_;
  std::function<void()> action_;
};

/// Gives an SC_THREAD its place in the order of an instant, at Stage::firmware.
class ThreadTurn {
 public:
  explicit ThreadTurn(Timeline& timeline);

  /// The thread must be sensitive to this event, and to no other.
  const sc_core::sc_event& event() const { return wake_; }

  /// Asks for a turn at `time`, unless an earlier one is due.
  void request(Time time) { alarm_.set_if_sooner(time); }

  /// Ends the thread's current turn and blocks until its next. Later stages wait for this call.
  void await();

 private:
  void grant();

  Timeline& timeline_;
  Alarm alarm_;
  bool granted_ = false;
  bool asleep_ = false;
  bool started_ = false;
  sc_core::sc_event wake_;
};

}  // namespace nandscope::hw
