// `wocs` and `pcs`, equations 1 and 3 of the ICS paper. A shared R/B# that is low does not say which die is
// busy, so the controller sweeps: one RSE to each active die.
#include <algorithm>

#include "hw/schemes/catalogue.h"

namespace nandscope::hw {
namespace {

class Wocs : public Scheme {
 public:
  using Scheme::Scheme;

  void activated(const Phase& confirm) override {
    sweeping_ = false;  // Commands go out only after the sweep.
    const auto place = from(wiring_.slot_of(confirm.die));
    if (place == active_.end() || *place != confirm.die) active_.insert(place, confirm.die);
  }

  void deactivated(DieAddress die) override { active_.erase(from(wiring_.slot_of(die))); }

  /// A high R/B# settles its way's reads. Programs and erases stay, for their pass or fail.
  void line_changed(std::uint32_t way, bool level) override {
    if (!level) return;
    const std::uint32_t end = (way + 1) * wiring_.dies_per_way;
    for (auto die = from(way * wiring_.dies_per_way); die != active_.end() && wiring_.slot_of(*die) < end;) {
      const Slot slot = wiring_.slot_of(*die);
      if (!controller_.needs_status(slot)) controller_.pin_says_ready(slot);
      die = from(slot + 1);
    }
  }

  void burst_ended() override {
    sweeping_ = true;
    cursor_ = 0;
  }

  Time due() const override {
    return sweeping_ && !active_.empty() && wiring_.slot_of(active_.back()) >= cursor_ ? 0 : never;
  }

  Polls due_polls() override {
    run_.assign(from(cursor_), active_.end());
    return polls_to(run_.data(), run_.size());
  }

  Polls idle_polls() override {
    sweeping_ = false;
    run_.resize(active_.size());
    std::rotate_copy(active_.begin(), from(cursor_), active_.end(), run_.begin());
    return polls_to(run_.data(), run_.size(), true);
  }

  void polled(const Phase& run) override { cursor_ = wiring_.slot_of(run.die) + 1; }

  bool sneaks_on_demand() const override { return false; }
  bool has_dies_to_sweep() const override { return !active_.empty(); }

 private:
  DieList::iterator from(std::uint32_t slot) {
    return std::find_if(active_.begin(), active_.end(),
                        [&](DieAddress die) { return wiring_.slot_of(die) >= slot; });
  }

  DieList active_;  // By slot.
  DieList run_;     // A copy, because R/B# may settle a die in the middle of a run.
  std::uint32_t cursor_ = 0;
  bool sweeping_ = false;  // The sweep after a burst; it goes ahead of other work.
};

class Pcs : public Wocs {
 public:
  using Wocs::Wocs;

  Time next_checkpoint(const Phase& burst) const override {
    const Time now = timeline_.now();
    const Time interval = config_.controller.poll_interval;
    if (interval > 0) return std::max(now, burst.data_begin) + interval;
    const Time half = burst.data_begin + (burst.data_end - burst.data_begin) / 2;
    return burst.is_resume() || half <= now ? never : half;
  }
};

}  // namespace

std::unique_ptr<Scheme> make_wocs(const Scheme::Context& context) { return std::make_unique<Wocs>(context); }
std::unique_ptr<Scheme> make_pcs(const Scheme::Context& context) { return std::make_unique<Pcs>(context); }

}  // namespace nandscope::hw
