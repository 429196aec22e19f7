#include "hw/controller/backlog.h"

#include <algorithm>
#include <utility>

namespace nandscope::hw {

Backlog::Backlog(const Config& config, const Wiring& wiring, std::uint16_t channel)
    : wiring_(wiring), guard_registers_(program_clears_siblings(config)) {
  const Geometry& geometry = config.geometry;
  dies_.reserve(geometry.dies_per_channel());
  for (std::uint32_t slot = 0; slot < geometry.dies_per_channel(); ++slot) {
    const DieAddress die = geometry.address(DieId{channel * geometry.dies_per_channel() + slot});
    dies_.push_back({Sequencer(config, die, done)});
  }
}

bool Backlog::refile(const Sequencer& sequencer) {
  const Slot slot = wiring_.slot_of(sequencer.die());
  const Want want = sequencer.want();
  const Want filed = std::exchange(dies_[slot].filed, want);
  if (want == filed) return false;

  if (filed != Want::nothing) {
    Line& line = line_for(filed);
    auto place = line.end() - 1;
    while (place->slot != slot) --place;
    line.erase(place);
  }
  if (want != Want::nothing) {
    Line& line = line_for(want);
    const Entry entry{sequencer.age(), slot};
    const auto older = [&](const Entry& other) { return other.age <= entry.age; };
    line.insert(std::find_if(line.begin(), line.end(), older), entry);
  }
  return true;
}

Sequencer* Backlog::search(const Line& line, bool programs_only) {
  for (auto entry = line.rbegin(); entry != line.rend(); ++entry) {
    Sequencer& sequencer = (*this)[entry->slot];
    if (programs_only && !sequencer.loads_next()) continue;
    if (!guard_registers_ || !would_lose_data(sequencer)) return &sequencer;
  }
  return nullptr;
}

template <class Test>
bool Backlog::any_sibling(const Sequencer& sequencer, Test test) const {
  const auto first = dies_.begin() + wiring_.target_of(sequencer.die()) * wiring_.dies_per_target;
  return std::any_of(first, first + wiring_.dies_per_target, [&](const DieEntry& other) {
    return &other.sequencer != &sequencer && test(other.sequencer);
  });
}

bool Backlog::sibling_in_use(const Sequencer& sequencer) const {
  return any_sibling(sequencer, [](const Sequencer& sibling) { return sibling.in_use(); });
}

/// Without program clear, 80h wipes the siblings' registers. So a program waits until they are empty, and
/// newer work does not fill them again meanwhile.
bool Backlog::would_lose_data(const Sequencer& sequencer) const {
  if (sequencer.active()) return false;
  if (sequencer.loads_next()) {
    return any_sibling(sequencer, [](const Sequencer& sibling) { return sibling.holds_data(); });
  }
  return !sequencer.holds_data() && any_sibling(sequencer, [&](const Sequencer& sibling) {
    return sibling.loading() ||
           (sibling.want() == Want::burst && sibling.loads_next() && sibling.age() <= sequencer.age());
  });
}

}  // namespace nandscope::hw
