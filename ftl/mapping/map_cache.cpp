#include "ftl/mapping/map_cache.h"

#include <utility>

#include "ftl/mapping/page_store.h"

namespace nandscope::ftl {

MapCache::MapCache(Context& context, PageStore& store)
    : context_(context),
      store_(store),
      by_entries_(context.units_per_map_page),
      free_frames_(context.config.map_cache / context.unit_size) {}

bool MapCache::look_up(Job& job) {
  Page& page = page_at(by_entries_.divide(job.lpn).quotient);
  page.dirty |= job.task != Task::read;
  if (page.state == Page::State::cached) {
    ++context_.counters.map_hits;
    by_last_use_.splice(by_last_use_.end(), by_last_use_, page.position);
    return true;
  }
  ++context_.counters.map_misses;
  page.waiting.push(job);
  if (page.state == Page::State::absent) {
    page.state = Page::State::coming;
    without_frame_.push_back(&page);
    make_room();
  }
  return false;
}

void MapCache::note_move(Lpn lpn) {
  if (lpn < context_.host_units) page_at(by_entries_.divide(lpn).quotient).dirty = true;
}

void MapCache::make_room() {
  while (!without_frame_.empty() && (free_frames_ || !by_last_use_.empty())) {
    Page& wanted = *without_frame_.front();
    without_frame_.pop_front();
    if (free_frames_) {
      --free_frames_;
      transfer(Task::read, wanted.number, wanted);
      continue;
    }
    Page& evicted = *by_last_use_.front();
    by_last_use_.pop_front();
    evicted.state = Page::State::absent;
    const bool dirty = std::exchange(evicted.dirty, false);
    transfer(dirty ? Task::write : Task::read, dirty ? evicted.number : wanted.number, wanted);
  }
}

void MapCache::transfer(Task task, std::uint64_t number, Page& wanted) {
  const Job& cause = *wanted.waiting.front();
  Job& job = context_.jobs.make(task, Lpn{context_.host_units + number}, 1, cause.request);
  job.client = &wanted;
  job.background = cause.background;
  job.whole = true;
  job.bytes = context_.unit_size;
  ++(task == Task::read ? context_.counters.map_reads : context_.counters.map_programs);
  store_.submit(job);
}

// It joins the order of eviction only once those who waited have used it.
void MapCache::arrive(Page& page) {
  while (!page.waiting.empty()) {
    Job& next = page.waiting.pop();
    next.task == Task::trim ? context_.jobs.finish(next) : store_.resume(next);
  }
  page.state = Page::State::cached;
  page.position = by_last_use_.insert(by_last_use_.end(), &page);
  make_room();
}

}  // namespace nandscope::ftl
