#include "ftl/mapping/page_store.h"

#include <fmt/core.h>

#include <utility>

namespace nandscope::ftl {

PageStore::PageStore(Context& context, Space& space, PageMap& map, Binder& binder, Dispatcher& dispatcher)
    : context_(context),
      space_(space),
      map_(map),
      binder_(binder),
      dispatcher_(dispatcher),
      map_cache_(context.config.map_cache ? std::make_unique<MapCache>(context, *this) : nullptr),
      unplaced_(context.planes) {}

void PageStore::submit(Job& job) {
  const Lpn lpn = job.lpn;
  if (map_[lpn].locked()) return behind_lock_[lpn].push(job);
  if (start(job)) map_.lock(lpn);
}

bool PageStore::start(Job& job) {
  if (job.task == Task::trim) {
    drop(job.lpn);
    job.client->on_done(job);
    return false;
  }
  if (map_cache_ && job.lpn < context_.host_pages && !map_cache_->look_up(job)) return true;
  return access(job);
}

bool PageStore::access(Job& job) {
  const PageMap::Entry entry = map_[job.lpn];
  if (job.task == Task::write && (job.whole || entry.trimmed())) {
    if (entry.in_flash()) {
      const Place old = context_.place(entry.ppn());
      job.old_plane = old.plane;
      prefetch(&space_.block(old.id));  // Its valid count falls when this write is done.
    }
    program(job, zeros_tag);
    return true;
  }
  if (entry.trimmed()) {
    job.tag = job.edit.applied_to(zeros_tag);
    job.client->on_done(job);
    return false;
  }
  if (entry.in_flash()) {
    const Place at = context_.place(entry.ppn());
    context_.port.cells(context_.die_of(at.plane)).prefetch(context_.row(at));
    return read_flash(job, at);
  }
  const PlaneId plane = binder_.book_home(job.lpn);
  if (space_.has_room(plane, Stream::placed)) return read_flash(job, map_.place(job.lpn, plane));
  unplaced_[plane].push(job);
  return true;
}

bool PageStore::read_flash(Job& job, const Place& at) {
  job.place = at;
  space_.begin_read(job.place);
  const bool writes = job.task == Task::write;
  if (writes) {
    context_.counters.rmw_reads += !job.rewrite;
    job.old_plane = job.place.plane;
    job.column = 0;
    job.bytes = context_.geometry.page_size;
  }
  dispatcher_.enqueue(job, hw::Op::read);
  return writes;
}

void PageStore::resume(Job& job) {
  const Lpn lpn = job.lpn;
  if (!access(job)) release(lpn);
}

void PageStore::on_read(Job& job) {
  if (job.task == Task::write) return program(job, job.tag);
  job.tag = job.edit.applied_to(job.tag);
  job.client->on_done(job);
}

void PageStore::program(Job& job, hw::Tag old) {
  job.tag = job.edit.applied_to(old);
  if (!context_.encoder.hold(job, context_.now)) binder_.submit(job);
}

void PageStore::on_programmed(Job& job) {
  if (job.failed) return binder_.resubmit(job);
  map_.assign(job.lpn, job.place);
  binder_.commit(job);
  context_.counters.die_writes[context_.die_of(job.place.plane)] +=
      job.lpn < context_.host_pages && !job.rewrite;
  release(job.lpn);
  job.client->on_done(job);
}

// The lock stays on while the queue is served, so that jobs submitted meanwhile go to its end.
void PageStore::release(Lpn lpn) {
  while (!behind_lock_.empty()) {
    const auto queue = behind_lock_.find(lpn);
    if (queue == behind_lock_.end()) break;
    Job& next = queue->second.pop();
    if (queue->second.empty()) behind_lock_.erase(queue);
    if (start(next)) return;
  }
  map_.unlock(lpn);
}

bool PageStore::try_trim(Lpn lpn) {
  if (map_[lpn].locked()) return false;
  drop(lpn);
  return true;
}

void PageStore::drop(Lpn lpn) {
  const PageMap::Entry entry = map_[lpn];
  map_.trim(lpn);
  if (!entry.in_flash()) return;
  const PlaneId plane = context_.place(entry.ppn()).plane;
  binder_.remove_tenant(plane);
  space_.changed.add(plane);
}

hw::Tag PageStore::peek(Lpn lpn) const {
  if (const auto queue = behind_lock_.find(lpn); queue != behind_lock_.end()) {
    for (const Job* job = queue->second.front(); job; job = job->next) {
      if (job->task == Task::trim) return zeros_tag;
    }
  }
  const PageMap::Entry entry = map_[lpn];
  if (!entry.in_flash()) return entry.trimmed() ? zeros_tag : initial_tag(lpn);
  const Place at = context_.place(entry.ppn());
  return context_.port.cells(context_.die_of(at.plane)).tag(context_.row(at));
}

void PageStore::review(PlaneId plane) {
  JobList& unplaced = unplaced_[plane];
  if (binder_.overfull(plane)) {
    for (JobList programs = dispatcher_.withdraw_programs(plane); !programs.empty();)
      binder_.resubmit(programs.pop());
    for (JobList jobs = std::exchange(unplaced, {}); !jobs.empty();) {
      binder_.remove_tenant(plane);
      resume(jobs.pop());
    }
  }
  while (!unplaced.empty() && space_.has_room(plane, Stream::placed)) {
    Job& job = unplaced.pop();
    if (!read_flash(job, map_.place(job.lpn, plane))) release(job.lpn);
  }
}

void PageStore::describe_waits(std::vector<std::string>& lines) const {
  std::size_t jobs = 0;
  for (const auto& [lpn, queue] : behind_lock_) jobs += queue.size();
  if (jobs) lines.push_back(fmt::format("{} page jobs wait for earlier work on the same page", jobs));
  for (std::uint32_t plane = 0; plane < context_.planes; ++plane) {
    if (unplaced_[plane].empty()) continue;
    lines.push_back(fmt::format("{}: {} pages touched for the first time wait for a free block",
                                context_.name(PlaneId{plane}), unplaced_[plane].size()));
  }
}

}  // namespace nandscope::ftl
