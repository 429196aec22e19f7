#include "ftl/space/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "hw/base/error.h"

namespace nandscope::ftl {

using State = Block::State;

Space::Space(Context& context, PolicyRow<VictimPolicy> victim_policy)
    : changed(context.planes),
      context_(context),
      victim_policy_(std::move(victim_policy)),
      blocks_(context.geometry.total_blocks()),
      planes_(context.planes) {
  for (std::uint32_t plane = 0; plane < context.planes; ++plane) {
    Plane& state = planes_[plane];
    const hw::Cells& cells = context.port.cells(context.die_of(PlaneId{plane}));
    state.factory_bad = cells.factory_bad_blocks(plane % context.geometry.planes);
    std::reverse(state.factory_bad.begin(), state.factory_bad.end());
    state.free_blocks = state.good_blocks = context.geometry.blocks - state.factory_bad.size();
    factory_bad_blocks_ += state.factory_bad.size();
  }
}

std::uint32_t Space::open_block(PlaneId plane, Stream stream) {
  Plane& state = planes_[plane];
  if (state.free_blocks == 0) {
    throw RunError(fmt::format(
        "the drive is worn out: {} has retired {} blocks and has none left to collect into; raise "
        "ftl.gc_free_blocks, or lower nand.program_fail_rate and nand.erase_fail_rate",
        context_.name(plane), context_.good_blocks - state.good_blocks));
  }
  std::uint32_t block = 0;
  if (state.free_blocks > state.erased.size()) {
    for (; !state.factory_bad.empty() && state.factory_bad.back() == state.first_unused;
         state.factory_bad.pop_back()) {
      blocks_[context_.place(plane, state.first_unused++).id].state = State::bad;
    }
    block = state.first_unused++;
  } else {
    const auto less_worn = [&](const auto& a, const auto& b) {
      return blocks_[context_.place(plane, a.second).id].erases <
             blocks_[context_.place(plane, b.second).id].erases;
    };
    auto chosen = state.erased.rbegin();
    if (stream == Stream::cold) chosen = std::max_element(chosen, state.erased.rend(), less_worn);
    block = chosen->second;
    state.erased.erase(chosen.base() - 1);
  }
  --state.free_blocks;
  Block& opened = blocks_[context_.place(plane, block).id];
  opened.state = State::open;
  opened.placed = stream == Stream::placed;
  changed.add(plane);
  return block;
}

void Space::close(PlaneId plane, Stream stream) {
  OpenBlock& open = planes_[plane].open[index(stream)];
  if (open.page == 0) return;
  open.page = 0;
  const Place at = context_.place(plane, open.block);
  Block& block = blocks_[at.id];
  block.state = State::closed;
  block.filled_at = planes_[plane].clock;
  if (block.programs == 0) settle(at);
}

void Space::settle(const Place& at) {
  Plane& state = planes_[at.plane];
  Block& block = blocks_[at.id];
  changed.add(at.plane);
  if (block.state == State::bad) return state.retired.push_back(at.block);
  block.state = State::candidate;
  state.gainful += context_.gainful(block.valid);
  state.least_erases = std::min(state.least_erases, block.erases);
  if (state.policy) state.policy->add(candidate(at));
}

std::vector<Candidate> Space::candidates(PlaneId plane) const {
  std::vector<Candidate> found;
  for (std::uint32_t block = 0; block < planes_[plane].first_unused; ++block) {
    const Place at = context_.place(plane, block);
    if (blocks_[at.id].state == State::candidate) found.push_back(candidate(at));
  }
  return found;
}

Place Space::seize(PlaneId plane, std::uint32_t block) {
  Plane& state = planes_[plane];
  const Place at = context_.place(plane, block);
  if (block >= context_.geometry.blocks || blocks_[at.id].state != State::candidate) {
    throw RunError(fmt::format("ftl.gc = \"{}\" chose block {} of {}, which is not a candidate",
                               victim_policy_.name, block, context_.name(plane)));
  }
  if (state.policy) state.policy->remove(candidate(at));
  state.gainful -= context_.gainful(blocks_[at.id].valid);
  state.collecting = true;
  blocks_[at.id].state = State::victim;
  return at;
}

std::optional<Place> Space::take_victim(PlaneId plane) {
  Plane& state = planes_[plane];
  if (state.gainful == 0) return std::nullopt;
  if (!state.policy) {
    state.policy = victim_policy_.make(context_);
    for (const Candidate& found : candidates(plane)) state.policy->add(found);
  }
  return seize(plane, state.policy->choose(state.clock));
}

std::optional<Place> Space::take_block(PlaneId plane, std::uint32_t block) {
  if (blocks_[context_.place(plane, block).id].state != State::candidate) return std::nullopt;
  return seize(plane, block);
}

std::optional<Place> Space::take_least_worn(PlaneId plane, std::uint32_t erases) {
  Plane& state = planes_[plane];
  if (state.least_erases > erases) return std::nullopt;
  const std::vector<Candidate> found = candidates(plane);
  const auto least = std::min_element(found.begin(), found.end(), [](const Candidate& a, const Candidate& b) {
    return std::pair(a.erases, a.filled_at) < std::pair(b.erases, b.filled_at);
  });
  if (least == found.end()) return std::nullopt;
  state.least_erases = least->erases;
  if (least->erases > erases) return std::nullopt;
  return seize(plane, least->block);
}

std::optional<Place> Space::take_retired(PlaneId plane) {
  Plane& state = planes_[plane];
  if (state.retired.empty()) return std::nullopt;
  const Place at = context_.place(plane, state.retired.back());
  state.retired.pop_back();
  state.collecting = true;
  return at;
}

void Space::end_collection(PlaneId plane) {
  planes_[plane].collecting = false;
  changed.add(plane);
}

void Space::erased(const Place& at) {
  Plane& state = planes_[at.plane];
  Block& block = blocks_[at.id];
  block.state = State::free;
  ++block.erases;
  ++state.free_blocks;
  const Erased entry{context_.config.dynamic_wear_levelling ? block.erases : ++erases_, at.block};
  state.erased.insert(std::lower_bound(state.erased.begin(), state.erased.end(), entry, std::greater()),
                      entry);
}

bool Space::retire(const Place& at) {
  Plane& state = planes_[at.plane];
  if (blocks_[at.id].state == State::bad) return false;
  blocks_[at.id].state = State::bad;
  for (OpenBlock& open : state.open) {
    if (open.block == at.block) open.page = 0;
  }
  --state.good_blocks;
  ++retired_blocks_;
  changed.add(at.plane);
  return true;
}

Census Space::census() const {
  const std::uint64_t pages = context_.geometry.pages;
  Census census;
  census.factory_bad_blocks = factory_bad_blocks_;
  census.retired_blocks = retired_blocks_;
  census.wear.min = ~std::uint32_t{0};
  double good = 0, erases = 0, squares = 0;

  for (std::uint32_t plane = 0; plane < context_.planes; ++plane) {
    const Plane& state = planes_[plane];
    std::uint64_t unwritten = 0;
    for (const OpenBlock& open : state.open) unwritten += open.page ? pages - open.page : 0;
    census.free_pages += state.free_blocks * pages + unwritten;
    census.bad_pages += state.factory_bad.size() * pages;
    good += state.good_blocks;
    if (state.free_blocks > state.erased.size()) census.wear.min = 0;

    for (std::uint32_t number = 0; number < state.first_unused; ++number) {
      const Block& block = blocks_[context_.place(PlaneId{plane}, number).id];
      census.valid_pages += block.valid;
      if (block.state == State::bad) {
        census.bad_pages += pages - block.valid;
        continue;
      }
      if (block.state != State::free) census.invalid_pages += pages - block.valid;
      census.wear.min = std::min(census.wear.min, block.erases);
      census.wear.max = std::max(census.wear.max, block.erases);
      erases += block.erases;
      squares += static_cast<double>(block.erases) * block.erases;
    }
    census.invalid_pages -= unwritten;
  }
  census.wear.mean = erases / good;
  census.wear.deviation = std::sqrt(std::max(0.0, squares / good - census.wear.mean * census.wear.mean));
  return census;
}

}  // namespace nandscope::ftl
