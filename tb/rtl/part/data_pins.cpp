#include "tb/rtl/part/data_pins.h"

#include <algorithm>

namespace nandscope::tb {
namespace {

using State = DataDrive::State;

DataDrive drive_of(std::optional<PinByte> byte) {
  return byte ? DataDrive{State::valid, byte->value, byte->unknown} : DataDrive{State::unknown, 0, 0xff};
}

DataDrive blurred(DataDrive drive) {
  if (drive.state == State::valid) drive.dq = ~drive.dq;
  drive.state = State::unknown;
  drive.unknown = 0xff;
  return drive;
}

}  // namespace

void DataPins::show(Time now, std::optional<PinByte> byte, const hw::AcTiming& ac) {
  keep_driving();
  // In the fast modes the byte before is still held.
  set(changes_.empty() ? now : changes_.back().time, blurred(drive_of(byte)));
  set(now + ac.t_rea, drive_of(byte));
}

void DataPins::replace(Time now, PinByte byte, const hw::AcTiming& ac) {
  set(now + ac.t_rea, drive_of(byte));
}

void DataPins::strobe(Time now, std::optional<PinByte> byte, bool level, const hw::AcTiming& ac) {
  keep_driving();
  DataDrive drive = drive_of(byte);
  drive.strobes = true;
  drive.dqs = level;
  set(now + ac.t_dqsre, drive);
}

void DataPins::fade(Time held, Time released) {
  released = std::min(released, keep_driving());
  held = std::min(held, released);
  drop_from(held);
  if (last().state == State::off) return;
  set(held, blurred(last()));
  set(released, {});
}

void DataPins::drop_from(Time time) {
  while (!changes_.empty() && changes_.back().time >= time) changes_.pop_back();
}

void DataPins::set(Time time, DataDrive drive) {
  drop_from(time);
  if (!(drive == last())) changes_.push_back({time, drive});
}

Time DataPins::keep_driving() {
  if (changes_.empty() || last().state != State::off) return never;
  const Time release = changes_.back().time;
  changes_.pop_back();
  return release;
}

}  // namespace nandscope::tb
