#include "hw/controller/power_budget.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace nandscope::hw {
namespace {

constexpr double microwatts_per_watt = 1e6;
/// An operation lets reads of so many times its power pass, so that they cannot starve it. Assumed.
constexpr PowerBudget::Microwatts most_passes = 16;

}  // namespace

PowerBudget::PowerBudget(Timeline& timeline, const Config& config, const Probe& probe)
    : timeline_(timeline),
      planes_(config.geometry.planes),
      probe_(probe),
      cap_(std::llround(config.controller.power_cap * microwatts_per_watt)),
      freed_(timeline, Stage::arrivals, [this] { grant_waiting(); }) {
  const EnergyConfig& energy = config.energy;
  const auto power = [&](double current) {
    return std::llround(energy.watts(current) * microwatts_per_watt);
  };
  // A copyback keeps its read's reservation for its program.
  by_op_ = {power(energy.read_ma), power(energy.program_ma), power(energy.erase_ma),
            power(std::max(energy.read_ma, energy.program_ma)), power(energy.program_ma)};
}

void PowerBudget::change(Claim& claim, const Need& need) {
  if (need.power == claim.need.power && (!claim.waits() || need.since == claim.need.since)) return;
  if (Line& line = line_of(claim); claim.waits()) line.erase(std::find(line.begin(), line.end(), &claim));
  if (std::exchange(claim.granted, false)) reserved_ -= claim.need.power;
  claim.need = need;
  if (Line& line = line_of(claim); need.power > 0) {
    const auto older = [&need](const Claim* other) { return other->need.since <= need.since; };
    line.insert(std::partition_point(line.begin(), line.end(), older), &claim);
    if (grantable() == &claim) grant(claim);
  }
  if (grantable()) freed_.set(timeline_.now());
  report();
}

PowerBudget::Claim* PowerBudget::grantable() const {
  if (!contended()) return nullptr;
  const bool read =
      others_.empty() || (!reads_.empty() && passed_ < most_passes * others_.front()->need.power);
  Claim* const next = (read ? reads_ : others_).front();
  return reserved_ + next->need.power <= cap_ ? next : nullptr;
}

void PowerBudget::grant(Claim& claim) {
  line_of(claim).pop_front();
  passed_ = claim.need.reads && !others_.empty() ? passed_ + claim.need.power : 0;
  reserved_ += claim.need.power;
  claim.granted = true;
}

void PowerBudget::grant_waiting() {
  while (Claim* claim = grantable()) {
    grant(*claim);
    claim->on_grant();
  }
  report();
}

void PowerBudget::report() const {
  probe_.emit(PowerEvent{timeline_.now(), static_cast<double>(reserved_) / microwatts_per_watt,
                         reads_.size() + others_.size()});
}

}  // namespace nandscope::hw
