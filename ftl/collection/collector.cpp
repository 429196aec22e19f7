#include "ftl/collection/collector.h"

#include <utility>

#include "ftl/mapping/map_cache.h"

namespace nandscope::ftl {

using hw::Op;

Collector::Collector(Context& context, Space& space, PageMap& map, Dispatcher& dispatcher, Packer& packer,
                     MapCache* map_cache, bool twins)
    : context_(context),
      space_(space),
      map_(map),
      dispatcher_(dispatcher),
      packer_(packer),
      map_cache_(map_cache),
      twins_(twins && !context.superblocks),
      groups_(context.groups),
      awaiting_idleness_(context.groups) {
  for (std::uint32_t group = 0; group < context.groups; ++group) {
    if (wants_idleness(GroupId{group})) awaiting_idleness_.add(GroupId{group});
  }
}

void Collector::review(GroupId group) {
  Group& state = groups_[group];
  if (wants_idleness(group) || context_.cache_blocks) awaiting_idleness_.add(group);
  if (state.cause != Cause::none || begin(group)) advance(state);
}

void Collector::set_idle(bool idle) {
  idle_ = idle;
  while (idle && !awaiting_idleness_.empty()) space_.changed.add(awaiting_idleness_.pop());
}

bool Collector::wants_idleness(GroupId group) const {
  return context_.config.gc_idle_after && space_.free_blocks(group) < context_.config.gc_idle_free_blocks;
}

bool Collector::begin(GroupId group) {
  // Paced collection is always low, as the host takes what it earns.
  const bool low = space_.low(group);
  const bool can_afford = context_.superblocks ? space_.room(group) + context_.overdraft() >= 0 : !low;
  const bool folds = context_.cache_blocks && (idle_ || space_.needs_fold(group));
  if (folds && can_afford && start(Cause::fold, space_.take_cached(group))) return true;
  if (can_afford && begin_without_gain(group)) return true;
  if (low && twins_) return begin_twins(PlaneId{group});
  if (low) {
    return start(Cause::need, space_.take_victim(group)) ||
           (folds && start(Cause::fold, space_.take_cached(group)));
  }
  return idle_ && wants_idleness(group) && start(Cause::idleness, space_.take_victim(group));
}

bool Collector::begin_without_gain(GroupId group) {
  if (start(Cause::retirement, space_.take_retired(group))) return true;
  const std::uint32_t erases = std::exchange(groups_[group].last_erases, 0);
  const std::uint32_t gap = context_.config.static_wear_gap;
  return gap && erases >= gap && start(Cause::wear, space_.take_least_worn(group, erases - gap));
}

bool Collector::begin_twins(PlaneId plane) {
  bool all_free = true;
  for_siblings(plane, [&](GroupId sibling) { all_free &= groups_[sibling].cause == Cause::none; });
  if (!all_free || !start(Cause::need, space_.take_victim(GroupId{plane}))) return false;
  for_siblings(plane, [&](GroupId sibling) {
    if (start(Cause::need, space_.take_block(sibling, groups_[plane].victim.block)))
      space_.changed.add(sibling);
  });
  return true;
}

bool Collector::start(Cause cause, const std::optional<Place>& victim) {
  if (!victim) return false;
  Group& state = groups_[victim->group];
  state.cause = cause;
  state.victim = *victim;
  state.offset = 0;
  return true;
}

bool Collector::may_go_on(const Group& state) const {
  if (state.offset == context_.block_units || state.moves >= context_.collection_window()) return false;
  const GroupId group = state.victim.group;
  if (!context_.superblocks || state.cause == Cause::wear || state.cause == Cause::retirement) return true;
  // A victim that rests would keep the cache from being folded.
  const bool folds = context_.cache_blocks && (idle_ || space_.needs_fold(group));
  return space_.low(group) || folds || (idle_ && wants_idleness(group));
}

void Collector::advance(Group& state) {
  const GroupId group = state.victim.group;
  while (may_go_on(state)) {
    if (space_.block(state.victim).valid == 0) {
      space_.earn(group, context_.block_units - std::exchange(state.offset, context_.block_units));
    } else {
      // A die's planes together, so that they share their reads.
      for (const std::uint32_t end = state.offset + context_.program_units; state.offset < end;)
        read_page(state);
    }
    if (state.cause == Cause::fold) space_.folded(group, state.offset);
  }
  if (state.offset < context_.block_units || state.reading || state.erasing) return;
  if (state.moves) return packer_.hurry(group, state.stream());
  if (space_.block(state.victim).state == Block::State::bad) return end(state);
  if (space_.block(state.victim).readers == 0) erase(state);  // Or the last of them has the group reviewed.
}

/// Goes on by one unit, and returns it if it is valid.
std::optional<Lpn> Collector::next_valid_unit(Group& state, Ppn ppn) {
  constexpr Lpn nobody{~std::uint64_t{0}};
  const std::uint32_t offset = state.offset++, index = offset % state.owners.size();
  for (std::uint32_t i = 0; index == 0 && i < state.owners.size() && offset + i < context_.block_units; ++i) {
    state.owners[i] = map_.owner(state.victim, Ppn{ppn + i}).value_or(nobody);
    map_.prefetch(state.owners[i]);
  }
  const Lpn owner = state.owners[index];
  return owner != nobody && map_.still_at(owner, ppn) ? std::optional(owner) : std::nullopt;
}

void Collector::read_page(Group& state) {
  const bool copyback = context_.config.copyback;
  Place at = context_.place(state.victim.group, state.victim.block, state.offset);
  Job* first = nullptr;
  Job** next = &first;
  for (; at.unit < context_.units_per_page; ++at.unit) {
    const Ppn ppn = context_.ppn(at.id, state.offset);
    const std::optional<Lpn> lpn = next_valid_unit(state, ppn);
    if (!lpn) {
      space_.earn(at.group, 1);
      continue;
    }
    Job& move = *(*next = &context_.background_job(Task::collect, *lpn, nullptr));
    next = &move.next_in_page;
    move.owner = this;
    move.stream = state.stream();
    move.place = at;
    move.source = ppn;
    move.tags[0] = map_.key(*lpn, at, ppn);
    first->bytes = (at.unit + 1 - first->place.unit) * context_.unit_size;
    ++state.moves;
    state.reading += !copyback;
  }
  if (!first) return;
  first->slc = state.cause == Cause::fold;
  first->column = first->place.unit * context_.unit_size;
  dispatcher_.enqueue(*first, copyback ? Op::copy_read : Op::read);
}

void Collector::on_flash_done(Job& job) {
  if (job.op == Op::read) return context_.encode(job);
  job.op == Op::erase ? on_erased(job) : on_programmed(job);
}

void Collector::on_encoded(Job& move) {
  Group& state = groups_[move.place.group];
  dispatcher_.coded(move);
  packer_.add(move);
  if (--state.reading == 0) advance(state);
}

void Collector::on_programmed(Job& move) {
  Group& state = groups_[move.place.group];
  const bool copyback = move.op == Op::copy_program;
  if (move.failed && copyback) {
    move.place = context_.place(move.source);
    dispatcher_.enqueue(move, Op::copy_read);
  } else if (move.failed) {
    packer_.add(move);
  } else {
    ++context_.counters.gc_page_moves;
    context_.counters.copybacks += copyback;
    if (map_.still_at(move.lpn, move.source)) {
      space_.invalidate(state.victim);
      map_.assign(move, 0, context_.ppn(move.place));
      if (map_cache_) map_cache_->note_move(move.lpn);
    }
    context_.jobs.free(move);
    --state.moves;
  }
  advance(state);
}

void Collector::erase(Group& state) {
  for (std::uint32_t number = 0; number < context_.group_size(); ++number) {
    const Place at = context_.place(context_.member(state.victim.group, number), state.victim.block);
    if (space_.has_lost(at)) continue;
    Job& job = context_.background_job(Task::collect, Lpn{}, nullptr, 0);
    job.owner = this;
    job.place = at;
    ++state.erasing;
    dispatcher_.enqueue(job, Op::erase);
  }
}

void Collector::on_erased(Job& job) {
  Group& state = groups_[job.place.group];
  context_.jobs.free(job);
  if (--state.erasing) return;
  space_.erased(state.victim);
  if (state.cause != Cause::wear) state.last_erases = space_.block(state.victim).erases;
  end(state);
}

void Collector::end(Group& state) {
  Counters& counters = context_.counters;
  ++counters.gc_blocks;
  counters.gc_idle_blocks += state.cause == Cause::idleness;
  counters.folded_blocks += state.cause == Cause::fold;
  counters.wear_blocks += state.cause == Cause::wear;
  state.cause = Cause::none;
  // Siblings that waited for this one are reviewed first.
  if (twins_) for_siblings(state.victim.plane, [this](GroupId sibling) { space_.changed.add(sibling); });
  space_.end_collection(state.victim);
}

}  // namespace nandscope::ftl
