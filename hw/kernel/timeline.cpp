#include "hw/kernel/timeline.h"

#include <cmath>
#include <utility>

namespace nandscope::hw {

Timeline::Timeline(const sc_core::sc_module_name& name) : sc_module(name) {
  using SC_CURRENT_USER_MODULE [[maybe_unused]] = Timeline;
  SC_METHOD(run);
  sensitive << timer_;
  heap_.push(heap_entry(never, 0));  // So that it is never empty.
}

// Asking for the resolution freezes it, and a platform may set it after it has made the drive.
void Timeline::end_of_elaboration() {
  const double tick = sc_core::sc_get_time_resolution().to_seconds() * static_cast<double>(second);
  ps_per_tick_ = std::max<Time>(1, std::llround(tick));
  ticks_per_ps_ = std::max<Time>(1, std::llround(1 / tick));
}

Time Timeline::from_kernel(const sc_core::sc_time& time) const {
  const auto ticks = time.value();
  return static_cast<Time>(ticks_per_ps_ == 1 ? ticks * ps_per_tick_ : ticks / ticks_per_ps_);
}

sc_core::sc_time Timeline::to_kernel(Time time) const {
  return sc_core::sc_time::from_value(ps_per_tick_ == 1 ? time * ticks_per_ps_
                                                        : divide_up(time, ps_per_tick_));
}

Time Timeline::kernel_now() const { return from_kernel(simcontext()->time_stamp()); }

void Timeline::run() {
  if (held_) return;
  const Time limit = kernel_now();
  running_ = true;
  while (!held_) {
    const auto die_time = static_cast<Time>(heap_.top() >> 64);
    const bool die_first = die_time <= list_->time;
    const Time time = die_first ? die_time : list_->time;
    if (time > limit) {
      running_ = false;
      if (time == never) return;
      // An arrival is bound to wake the thread, so the thread is woken in the first place.
      const Stage stage = die_first ? Stage::dies : static_cast<Alarm*>(list_)->stage();
      const bool for_thread = thread_ && (stage == Stage::arrivals || stage == Stage::firmware);
      return (for_thread ? thread_->wake_ : timer_).notify(to_kernel(time - limit));
    }
    now_ = std::max(now_, time);
    Alarm* alarm = nullptr;
    if (die_first) {
      alarm = die_alarms_[static_cast<std::uint64_t>(heap_.top())];
      heap_.pop();
      if (alarm->time != time) continue;
    } else {
      alarm = static_cast<Alarm*>(std::exchange(list_, list_->next));
    }
    alarm->time = never;
    alarm->action_();
  }
}

void Timeline::wake_at(Time time) {
  // Before the simulation starts, run()'s first call finds the alarm.
  if (time == never || !sc_core::sc_is_running(simcontext())) return;
  timer_.notify(to_kernel(std::max<Time>(0, time - kernel_now())));
}

Alarm::Alarm(Timeline& timeline, Stage stage, std::function<void()> action)
    : timeline_(timeline), action_(std::move(action)) {
  if (stage == Stage::dies) {
    rank = timeline.die_alarms_.size();
    timeline.die_alarms_.push_back(this);
  } else {
    rank = static_cast<std::uint64_t>(stage) << 32 | timeline.listed_alarms_++;
  }
}

ThreadTurn::ThreadTurn(Timeline& timeline)
    : timeline_(timeline), alarm_(timeline, Stage::firmware, [this] { grant(); }) {}

void ThreadTurn::grant() {
  granted_ = timeline_.held_ = true;
  if (asleep_) wake_.notify();
}

void ThreadTurn::await() {
  timeline_.thread_ = this;
  if (std::exchange(started_, true)) {
    // The rest of the instant runs in this thread, which saves a trip through the kernel.
    granted_ = timeline_.held_ = false;
    timeline_.run();
  }
  while (!granted_) {
    asleep_ = true;
    sc_core::wait(wake_);
    asleep_ = false;
    timeline_.run();
  }
}

}  // namespace nandscope::hw
