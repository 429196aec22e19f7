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
    dies_.emplace_back(config, die, done);
  }
}

void Backlog::move(Die& die, Want want) {
  if (const Want filed = std::exchange(die.filed, want); filed != Want::nothing) {
    Line& line = line_for(filed);
    (die.older ? die.older->younger : line.oldest) = die.younger;
    (die.younger ? die.younger->older : line.youngest) = die.older;
    --line.size;
  }
  if (want == Want::nothing) return;

  Line& line = line_for(want);
  die.filed_age = die.age();
  die.older = line.youngest;
  die.younger = nullptr;
  while (die.older && die.older->filed_age > die.filed_age)
    die.younger = std::exchange(die.older, die.older->older);
  (die.older ? die.older->younger : line.oldest) = &die;
  (die.younger ? die.younger->older : line.youngest) = &die;
  ++line.size;
}

Sequencer* Backlog::search(const Line& line, bool programs_only) {
  for (Die* die = line.oldest; die; die = die->younger) {
    if (programs_only && !die->loads_next()) continue;
    if (!guard_registers_ || !would_lose_data(*die)) return die;
  }
  return nullptr;
}

template <class Test>
bool Backlog::any_sibling(const Sequencer& sequencer, Test test) const {
  const auto first = dies_.begin() + wiring_.target_of(sequencer.die()) * wiring_.dies_per_target;
  return std::any_of(first, first + wiring_.dies_per_target,
                     [&](const Sequencer& other) { return &other != &sequencer && test(other); });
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
