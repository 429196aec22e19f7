#pragma once

#include <vector>

#include "hw/controller/sequencer.h"
#include "hw/wiring.h"

namespace nandscope::hw {

/// A channel's sequencers, and which of them want the bus, oldest request first.
class Backlog {
 public:
  Backlog(const Config& config, const Wiring& wiring, std::uint16_t channel);

  Sequencer& operator[](Slot slot) { return dies_[slot].sequencer; }
  const Sequencer& operator[](Slot slot) const { return dies_[slot].sequencer; }
  Sequencer& operator[](DieAddress die) { return (*this)[wiring_.slot_of(die)]; }

  /// Call after anything has happened to a sequencer. Returns whether it now wants something else.
  bool refile(const Sequencer& sequencer);

  bool empty() const { return commands_.empty() && bursts_.empty(); }
  std::size_t waiting_bursts() const { return bursts_.size(); }

  Sequencer* oldest_command() { return oldest(commands_, false); }
  Sequencer* oldest_burst() { return oldest(bursts_, false); }
  Sequencer* oldest_program() { return oldest(bursts_, true); }

  /// Whether another die behind the same CE# has an operation under way.
  bool sibling_in_use(const Sequencer& sequencer) const;

  /// Commands that have finished and await their response.
  Sequencer::Commands done;

 private:
  struct Entry {
    std::uint64_t age;
    Slot slot;
  };
  using Line = std::vector<Entry>;  // Oldest last.

  struct DieEntry {
    Sequencer sequencer;
    Want filed = Want::nothing;
  };

  Line& line_for(Want want) { return want == Want::command ? commands_ : bursts_; }
  Sequencer* oldest(const Line& line, bool programs_only) {
    if (line.empty()) return nullptr;
    return programs_only || guard_registers_ ? search(line, programs_only) : &(*this)[line.back().slot];
  }
  Sequencer* search(const Line& line, bool programs_only);
  bool would_lose_data(const Sequencer& sequencer) const;
  template <class Test>
  bool any_sibling(const Sequencer& sequencer, Test test) const;

  const Wiring& wiring_;
  bool guard_registers_;
  std::vector<DieEntry> dies_;
  Line commands_;
  Line bursts_;
};

}  // namespace nandscope::hw
