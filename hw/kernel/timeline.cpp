#include "hw/kernel/timeline.h"

#include <cmath>

namespace nandscope::hw {

Timeline::Timeline(const sc_core::sc_module_name& name) : sc_module(name) {
  using SC_CURRENT_USER_MODULE = Timeline;
  SC_METHOD(run);
  sensitive << timer_;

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
    std::size_t next = 0;
    Time time = stages_[0].first().time;
    for (std::size_t stage = 1; stage < stages_.size(); ++stage) {
      const Time rival = stages_[stage].first().time;
      next = rival < time ? stage : next;
      time = std::min(time, rival);
    }
    if (time > limit) {
      running_ = false;
      if (time != never) timer_.notify(to_kernel(time - limit));
      return;
    }
    now_ = std::max(now_, time);
    stages_[next].fire_first();
  }
}

void Timeline::wake_at(Time time) {
  // Before the simulation starts, run()'s first call finds the alarm.
  if (time == never || !sc_core::sc_is_running(simcontext())) return;
  timer_.notify(to_kernel(std::max<Time>(0, time - kernel_now())));
}

std::size_t Timeline::Ranking::add(std::function<void()> action) {
  if (actions_.size() == leaves_) {
    const std::vector<Entry> old(tree_.begin() + leaves_, tree_.end());
    leaves_ *= 2;
    tree_.assign(2 * leaves_, {});
    for (std::size_t alarm = 0; alarm < leaves_; ++alarm) tree_[leaves_ + alarm].alarm = alarm;
    for (const Entry& entry : old) set(entry.alarm, entry.time);
  }
  actions_.push_back(std::move(action));
  return actions_.size() - 1;
}

void Timeline::Ranking::fire_first() {
  const std::size_t alarm = first().alarm;
  set(alarm, never);
  actions_[alarm]();
}

Alarm::Alarm(Timeline& timeline, Stage stage, std::function<void()> action)
    : timeline_(timeline),
      ranking_(timeline.stages_[static_cast<std::size_t>(stage)]),
      index_(ranking_.add(std::move(action))) {}

ThreadTurn::ThreadTurn(Timeline& timeline)
    : timeline_(timeline), alarm_(timeline, Stage::firmware, [this] { grant(); }) {}

void ThreadTurn::grant() {
  granted_ = timeline_.held_ = true;
  if (asleep_) granted_event_.notify();
}

void ThreadTurn::await() {
  if (started_) {
    // The rest of the instant runs in this thread, which saves a trip through the kernel.
    granted_ = timeline_.held_ = false;
    timeline_.run();
  }
  started_ = true;
  if (granted_) return;
  asleep_ = true;
  sc_core::wait(granted_event_);
  asleep_ = false;
}

}  // namespace nandscope::hw
