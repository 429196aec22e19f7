#include "hw/kernel/die_alarm.h"

namespace nandscope::hw {

DieAlarmQueue::DieAlarmQueue(Timeline& timeline) : earliest_(timeline, Stage::dies, [this] { ring(); }) {
  others_.push(entry(never, 0));  // So that it is never empty.
}

void DieAlarmQueue::ring() {
  const bool in_order = !in_order_.empty() && in_order_.front() < others_.top();
  const Entry first = in_order ? in_order_.front() : others_.top();
  in_order ? in_order_.pop_front() : others_.pop();
  earliest_.set(std::min(in_order_.empty() ? never : time_of(in_order_.front()), time_of(others_.top())));

  DieAlarm& alarm = *alarms_[static_cast<std::uint64_t>(first)];
  if (alarm.time_ != time_of(first)) return;
  alarm.time_ = never;
  alarm.action_();
}

}  // namespace nandscope::hw
