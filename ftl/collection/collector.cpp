#include "ftl/collection/collector.h"

#include <utility>

#include "ftl/mapping/map_cache.h"

namespace nandscope::ftl {

using hw::Op;

Collector::Collector(Context& context, Space& space, PageMap& map, Dispatcher& dispatcher,
                     MapCache* map_cache, bool twins)
    : context_(context),
      space_(space),
      map_(map),
      dispatcher_(dispatcher),
      map_cache_(map_cache),
      twins_(twins),
      planes_(context.planes),
      awaiting_idleness_(context.planes) {}

void Collector::review(PlaneId plane) {
  Plane& state = planes_[plane];
  if (state.jobs == 0 && (state.cause != Cause::none || begin(plane))) advance(state);
}

void Collector::set_idle(bool idle) {
  idle_ = idle;
  while (idle && !awaiting_idleness_.empty()) space_.changed.add(awaiting_idleness_.pop());
}

bool Collector::begin(PlaneId plane) {
  const Config& config = context_.config;
  Plane& state = planes_[plane];
  const bool wants_idleness = config.gc_idle_after && space_.free_blocks(plane) < config.gc_idle_free_blocks;
  if (wants_idleness) awaiting_idleness_.add(plane);
  if (space_.low(plane))
    return twins_ ? begin_twins(plane) : start(plane, Cause::need, space_.take_victim(plane));

  // Moves that free nothing wait until the plane can afford them.
  if (start(plane, Cause::retirement, space_.take_retired(plane))) return true;
  const std::uint32_t erases = std::exchange(state.last_erases, 0);
  if (config.static_wear_gap && erases >= config.static_wear_gap &&
      start(plane, Cause::wear, space_.take_least_worn(plane, erases - config.static_wear_gap))) {
    return true;
  }
  return wants_idleness && idle_ && start(plane, Cause::idleness, space_.take_victim(plane));
}

bool Collector::begin_twins(PlaneId plane) {
  bool all_free = true;
  for_siblings(plane, [&](PlaneId sibling) { all_free &= planes_[sibling].cause == Cause::none; });
  if (!all_free || !start(plane, Cause::need, space_.take_victim(plane))) return false;
  for_siblings(plane, [&](PlaneId sibling) {
    if (start(sibling, Cause::need, space_.take_block(sibling, planes_[plane].cursor.block)))
      space_.changed.add(sibling);
  });
  return true;
}

bool Collector::start(PlaneId plane, Cause cause, const std::optional<Place>& victim) {
  if (!victim) return false;
  planes_[plane].cause = cause;
  planes_[plane].cursor = *victim;
  return true;
}

void Collector::advance(Plane& state) {
  for (Place& at = state.cursor; at.page < context_.geometry.pages && state.jobs < context_.word_line;
       ++at.page) {
    const Ppn ppn = context_.ppn(at);
    if (!map_.valid(ppn)) continue;
    Job& move = context_.background_job(Task::collect, map_.owner(ppn), nullptr);
    map_.prefetch(move.lpn);
    move.stream = state.cause == Cause::wear ? Stream::cold : Stream::collection;
    move.place = at;
    move.note = ppn;
    move.bytes = context_.geometry.page_size;
    ++state.jobs;
    state.reading += !context_.config.copyback;
    dispatcher_.enqueue(move, context_.config.copyback ? Op::copy_read : Op::read);
  }
  if (state.jobs) return;
  if (state.cause == Cause::retirement) return end(state);
  if (space_.block(state.cursor.id).readers) return;  // The last of them has the plane reviewed again.

  Job& erase = context_.background_job(Task::collect, Lpn{}, nullptr);
  erase.place = context_.place(state.cursor.plane, state.cursor.block);
  state.jobs = 1;
  dispatcher_.enqueue(erase, Op::erase);
}

void Collector::on_read(Job& job) {
  if (!context_.encoder.hold(job, context_.now)) on_encoded(job);
}

void Collector::on_encoded(Job& job) {
  Plane& state = planes_[job.place.plane];
  state.ready.push(job);
  if (--state.reading) return;
  while (!state.ready.empty()) dispatcher_.enqueue(state.ready.pop(), Op::program);
}

void Collector::on_programmed(Job& job) {
  Plane& state = planes_[job.place.plane];
  const Ppn source{job.note};
  const bool copyback = job.op == Op::copy_program;
  if (job.failed) {
    if (copyback) job.place = context_.place(source);
    state.ready.push(job);
  } else {
    ++context_.counters.gc_page_moves;
    context_.counters.copybacks += copyback;
    if (map_.valid(source)) {
      const Lpn lpn = map_.owner(source);
      map_.assign(lpn, job.place);
      if (map_cache_) map_cache_->note_move(lpn);
    }
    context_.jobs.free(job);
    --state.jobs;
  }
  if (state.jobs == 0) return advance(state);
  // A word line fails whole, and is tried again whole.
  if (state.ready.size() < state.jobs) return;
  while (!state.ready.empty()) dispatcher_.enqueue(state.ready.pop(), copyback ? Op::copy_read : Op::program);
}

void Collector::on_erased(Job& job) {
  Plane& state = planes_[job.place.plane];
  if (!job.failed) space_.erased(job.place);
  if (state.cause != Cause::wear) state.last_erases = space_.block(job.place.id).erases;
  context_.jobs.free(job);
  state.jobs = 0;
  end(state);
}

void Collector::end(Plane& state) {
  Counters& counters = context_.counters;
  ++counters.gc_blocks;
  counters.gc_idle_blocks += state.cause == Cause::idleness;
  counters.wear_blocks += state.cause == Cause::wear;
  state.cause = Cause::none;
  // Siblings that waited for this one are reviewed first.
  if (twins_) for_siblings(state.cursor.plane, [this](PlaneId sibling) { space_.changed.add(sibling); });
  space_.end_collection(state.cursor.plane);
}

}  // namespace nandscope::ftl
