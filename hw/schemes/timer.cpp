// `timer`: no status pin at all. The controller polls a die once the time that it has learned to expect for
// that kind of work is up, and backs off after a miss. All constants here are assumed.
#include <algorithm>

#include "hw/nand/physics.h"
#include "hw/schemes/catalogue.h"

namespace nandscope::hw {
namespace {

constexpr Time least_wait = 500 * ns;
/// After a miss, wait this fraction of the time that the work has taken so far.
constexpr Time back_off_divisor = 32;
/// A hit lowers the estimate by this fraction and a miss raises it by `miss_steps` of them, so it settles
/// where one first poll in `miss_steps + 1` misses.
constexpr Time step_divisor = 1024;
constexpr Time miss_steps = 7;
/// So many hits in a row show an estimate that is far too high. Each further one lowers it by this fraction.
constexpr std::uint32_t suspicious_hits = 64;
constexpr Time fall_divisor = 16;

/// How long one kind of work is expected to take.
struct Estimate {
  std::uint32_t kind = 0;
  Time time = 0;
  std::uint32_t hits = 0;  ///< Since the last miss.

  void hit() { time -= time / (++hits > suspicious_hits ? fall_divisor : step_divisor); }
  /// An estimate that is far too low, as at the start, jumps to what was seen.
  void miss(Time still_busy_after) {
    time = still_busy_after > 2 * time ? still_busy_after : time + miss_steps * (time / step_divisor);
    hits = 0;
  }
};

class Timer : public Scheme {
 public:
  explicit Timer(const Context& context) : Scheme(context), dies_(wiring_.units()) {}

  void activated(const Phase& confirm) override {
    DieRecord& die = dies_[wiring_.unit_of(confirm.die)];
    const Time now = timeline_.now();
    const Closing closing = confirm.closing;
    Time earliest = now + least_wait;
    if (closing == Closing::suspend) {
      unschedule(confirm.die);
      die.suspended = die.work;
      die.suspended_at = now;
      die.work = {static_cast<std::uint32_t>(closing) | die.work.kind << 16, now, die.work.leaves};
    } else if (closing == Closing::resume) {
      die.work = die.suspended;
      die.work.since += now - die.suspended_at;
      die.work.teaches = false;
    } else if (closing == Closing::cache_program || closing == Closing::cache_read ||
               closing == Closing::cache_read_end) {
      // The die is ready once its array has ended the work before this, which is thus the work to be timed.
      earliest = std::max(earliest, now + config_.nand.t_cache_busy);
      const std::uint32_t leaves = closing == Closing::cache_read_end ? no_work : kind_of(confirm);
      die.work = {die.work.leaves, die.work.leaves == no_work ? now : die.ready_at, leaves};
      die.work.may_have_ended = ends_at(die.work) < earliest;
    } else {
      const Work ahead{die.work.leaves, die.ready_at};
      die.work = {kind_of(confirm), std::max(now, ends_at(ahead))};
    }
    schedule(confirm.die, std::max(earliest, ends_at(die.work)));
  }

  void deactivated(DieAddress address) override {
    unschedule(address);
    DieRecord& die = dies_[wiring_.unit_of(address)];
    die.ready_at = timeline_.now();
    const Work& work = die.work;
    if (!work.teaches || work.kind == no_work) return;
    if (work.last_miss > 0) return expected(work.kind).miss(work.last_miss);
    if (!work.may_have_ended) expected(work.kind).hit();
  }

  Polls due_polls() override { return polls_to(&agenda_.back().die, 1); }

  void polled(const Phase& run) override {
    Work& work = dies_[wiring_.unit_of(run.die)].work;
    if (run.status & status::suspended) work.leaves = no_work;
    if (run.status & status::ready) return;
    work.last_miss = run.begin - work.since;
    unschedule(run.die);
    schedule(run.die, run.end + std::max(least_wait, work.last_miss / back_off_divisor));
  }

  bool may_finish_a_write(Time time) const override {
    for (auto next = agenda_.rbegin(); next != agenda_.rend() && next->time <= time; ++next) {
      if (controller_.needs_status(next->die)) return true;
    }
    return false;
  }

 private:
  static constexpr std::uint32_t no_work = 0, slc_kind = 1 << 13, first_pass_kind = 1 << 14;

  /// What has to end before the die is ready.
  struct Work {
    std::uint32_t kind = no_work;
    Time since = 0;
    std::uint32_t leaves = no_work;  // What the array then goes on with, after a cache command.
    Time last_miss = 0;              // How long after its start the work was last seen unfinished.
    bool teaches = true;
    bool may_have_ended = false;  // Before the first poll could go out, so that a hit says nothing.
  };
  struct DieRecord {
    Work work;
    Work suspended;
    Time suspended_at = 0;
    Time ready_at = 0;  // When it was last found ready.
  };
  struct Appointment {
    Time time;
    DieAddress die;
  };

  /// The array work that a controller can tell apart from its own commands.
  std::uint32_t kind_of(const Phase& confirm) const {
    const bool read = confirm.opening == Opening::read;
    const bool erase = confirm.closing == Closing::erase;
    const auto opcode = static_cast<std::uint32_t>(read    ? Closing::read
                                                   : erase ? Closing::erase
                                                           : Closing::program);
    const auto& times = read ? config_.nand.t_read : config_.nand.t_prog;
    if (erase) return opcode;
    if (confirm.prefix != Prefix::none)
      return opcode | (confirm.prefix == Prefix::slc ? slc_kind : first_pass_kind);
    if (config_.nand.ispp.enabled) return opcode | static_cast<std::uint32_t>(confirm.step) << 8;
    if (read && is_short_read(config_, confirm.bytes)) return opcode;
    return opcode | (1 + confirm.row.page % static_cast<std::uint32_t>(times.size())) << 8;
  }

  Estimate& expected(std::uint32_t kind) {
    for (Estimate& estimate : estimates_) {
      if (estimate.kind == kind) return estimate;
    }
    return estimates_.emplace_back(Estimate{kind});
  }
  Time ends_at(const Work& work) {
    return work.since + (work.kind == no_work ? 0 : expected(work.kind).time);
  }

  void schedule(DieAddress die, Time time) {
    const auto later = [time](const Appointment& other) { return other.time > time; };
    agenda_.insert(std::partition_point(agenda_.begin(), agenda_.end(), later), {time, die});
    due_ = agenda_.back().time;
  }

  void unschedule(DieAddress die) {
    const auto same = [die](const Appointment& other) { return other.die == die; };
    agenda_.erase(std::find_if(agenda_.rbegin(), agenda_.rend(), same).base() - 1);
    due_ = agenda_.empty() ? never : agenda_.back().time;
  }

  std::vector<DieRecord> dies_;
  std::vector<Appointment> agenda_;  // Latest first.
  std::vector<Estimate> estimates_;
};

}  // namespace

std::unique_ptr<Scheme> make_timer(const Scheme::Context& context) {
  return std::make_unique<Timer>(context);
}

}  // namespace nandscope::hw
