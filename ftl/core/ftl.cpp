#include "ftl/core/ftl.h"

#include <fmt/core.h>

#include <utility>

namespace nandscope::ftl {

using hw::Op;

Ftl::Ftl(const hw::Config& hardware, const Config& config, const Policies& policies, Port& port)
    : context_(hardware, config, port),
      allocator_(find_policy(policies.allocation, config.allocation)->make(context_)),
      first_(context_, *allocator_, *find_policy(policies.gc, config.gc)),
      space_(context_, first_, *find_policy(policies.gc, config.gc)),
      map_(context_, first_, space_),
      packer_(context_, space_, dispatcher_),
      dispatcher_(context_, space_, packer_,
                  find_policy(policies.scheduler, config.scheduler)->make(context_)),
      binder_(context_, space_, dispatcher_, packer_, *allocator_, first_),
      store_(context_, space_, map_, binder_, dispatcher_, packer_),
      collector_(context_, space_, map_, dispatcher_, packer_, store_.map_cache(),
                 allocator_->collects_twins()),
      buffer_(config.write_buffer ? std::make_unique<WriteBuffer>(context_, store_) : nullptr),
      firmware_(context_),
      decoder_(config.t_ecc_decode, config.ecc_engines, config.ecc_bandwidth),
      has_timers_(decoder_.takes_time() || config.t_ecc_encode || config.gc_idle_after ||
                  hardware.nand.ispp.enabled),
      idle_from_(config.gc_idle_after ? config.gc_idle_after : never) {
  if (config.read_ahead) read_ahead_ = std::make_unique<ReadAhead>(context_, [this](Job& job) { read(job); });
  if (config.parity)
    rebuilder_ =
        std::make_unique<Rebuilder>(context_, space_, dispatcher_, [this](Job& job) { deliver(job); });
  if (hardware.nand.ispp.enabled) {
    regulator_ = std::make_unique<Regulator>(context_, map_, dispatcher_, store_,
                                             find_policy(policies.cost, config.cost)->make(context_));
  }
}

bool Ftl::accept(Request& request, Time now) {
  if (request.op != RequestOp::flush) {
    const std::uint64_t capacity = context_.capacity();
    if (request.offset > capacity || request.bytes > capacity - request.offset) return false;
    if (request.placement >= context_.config.placements) return false;
  }
  map_.prefetch(Lpn{context_.by_unit_size.divide(request.next_offset).quotient});
  firmware_.accept(request, now);
  ++open_requests_;
  if (has_timers_) {
    idle_from_ = rewrite_from_ = never;
    collector_.set_idle(false);
    if (regulator_) regulator_->set_idle(false);
  }
  return true;
}

void Ftl::run(Time now) {
  context_.now = now;
  if (has_timers_) finish_coding();
  while (next_start() <= now) start(firmware_.pop());
  if (has_timers_) use_idle_time();
  settle();
}

void Ftl::finish_coding() {
  while (decoder_.next_due() <= context_.now) on_decoded(decoder_.pop());
  while (context_.encoder.next_due() <= context_.now) {
    Job& job = context_.encoder.pop();
    job.task == Task::collect ? collector_.on_encoded(job) : binder_.submit(job);
  }
}

void Ftl::use_idle_time() {
  if (idle_from_ <= context_.now) {
    idle_from_ = never;
    collector_.set_idle(true);
  }
  if (rewrite_from_ <= context_.now) {
    rewrite_from_ = never;
    regulator_->set_idle(true);
  }
}

void Ftl::start(Request& request) {
  context_.newest_request = request.id;
  request.times = {};
  request.tags.clear();
  request.parts_left = 1;  // Held until all its jobs have been made.
  allocator_->on_request(request);
  if (request.op == RequestOp::flush) {
    if (buffer_ && !context_.config.power_loss_protection)
      buffer_->flush(make_job(request, Task::write, Lpn{}));
  } else if (request.op == RequestOp::trim) {
    start_trim(request);
  } else {
    start_units(request);
  }
  binder_.decide();  // Now, so that its writes join the queues ahead of later reads.
  end_part(request);
}

Job& Ftl::make_job(Request& request, Task task, Lpn lpn) {
  Job& job = context_.jobs.make(task, lpn, this, request.id);
  job.host = &request;
  ++request.parts_left;
  ++open_units_;
  return job;
}

void Ftl::start_units(Request& request) {
  const std::uint32_t size = context_.unit_size, per_entry = context_.units_per_entry;
  const bool reads = request.op == RequestOp::read;
  // Without a buffer, a write itself brings along the rest of its mapping units, as writes of no bytes.
  const bool whole_entries = per_entry > 1 && !reads && !buffer_ && request.bytes;
  auto [first, column] = context_.by_unit_size.divide(request.offset);
  std::uint64_t lpn = whole_entries ? first / per_entry * per_entry : first;
  for (std::uint64_t left = request.bytes; left || (whole_entries && lpn % per_entry); ++lpn) {
    Job& job = make_job(request, reads ? Task::read : Task::write, Lpn{lpn});
    if (lpn >= first) {
      job.column = std::exchange(column, 0);
      job.bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(left, size - job.column));
      left -= job.bytes;
    }
    if (regulator_) regulator_->on_access(job);
    if (reads) {
      job.note = request.tags.size();
      request.tags.push_back(zeros_tag);
      if (!read_ahead_ || !read_ahead_->serve(job)) read(job);
      continue;
    }
    if (read_ahead_) read_ahead_->forget(job.lpn);
    job.stream = stream_of_placement(request.placement);
    job.whole = job.bytes == size;
    job.host_bytes = job.bytes;
    if (job.bytes) job.edit = Edit::of_write(request.id, job.lpn, job.whole);
    context_.counters.host_page_writes += job.bytes > 0;
    if (!buffer_) {
      store_.submit(job);
      continue;
    }
    buffer_->write(job);
    if (per_entry == 1 || left == 0 || (lpn + 1) % per_entry == 0) buffer_->balance();
  }
  if (reads && read_ahead_) read_ahead_->follow(request);
}

void Ftl::read(Job& job) { buffer_ ? buffer_->read(job) : store_.submit(job); }

void Ftl::start_trim(Request& request) {
  const auto [first, end] = trimmed_units(request, context_.unit_size, context_.units_per_entry);
  if (first >= end) return;
  context_.counters.trimmed_pages += end - first;
  if (read_ahead_) read_ahead_->forget(Lpn{first}, Lpn{end});
  if (buffer_) buffer_->discard(Lpn{first}, Lpn{end});
  for (Lpn lpn{first}; (lpn = map_.trim_unwritten(lpn, Lpn{end})) < end; lpn = Lpn{lpn + 1}) {
    if (!store_.try_trim(lpn)) store_.submit(make_job(request, Task::trim, lpn));
  }

  MapCache* const map_cache = store_.map_cache();
  const std::uint64_t per_page = context_.units_per_map_page;
  for (std::uint64_t unit = first; map_cache && unit < end; unit += per_page - unit % per_page) {
    Job& update = make_job(request, Task::trim, Lpn{unit});
    if (map_cache->look_up(update)) on_done(update);
  }
}

void Ftl::on_done(Job& job) {
  Request& request = *job.host;
  if (job.task == Task::read) {
    request.tags[job.note] = job.tag;
    request.failed |= job.failed;
    if (request.progress) request.progress->push_back(context_.now);
  }
  if (request.parts_left == 1) request.times = job.path;
  context_.jobs.free(job);
  --open_units_;
  end_part(request);
}

void Ftl::end_part(Request& request) {
  if (--request.parts_left) return;
  if (--open_requests_ == 0) {
    const Config& config = context_.config;
    if (config.gc_idle_after) idle_from_ = context_.now + config.gc_idle_after;
    if (regulator_ && regulator_->has_rewrites()) rewrite_from_ = context_.now + config.rewrite_after;
  }
  context_.counters.host_bytes_in_time = context_.counters.host_bytes;
  context_.port.respond(request);
}

void Ftl::complete(hw::Command& command, Time now) {
  context_.now = now;
  Job& job = static_cast<Job&>(command);
  dispatcher_.completed(job);
  if (regulator_) regulator_->count(job);
  switch (job.op) {
    case Op::read:
      context_.counters.uncorrectable_reads += job.failed;
      if (job.task != Task::collect) space_.end_read(job.place);
      if (decoder_.takes_time()) {
        context_.counters.ecc_time += decoder_.hold(job, now, 1 + job.retries);
      } else {
        on_decoded(job);
      }
      break;
    case Op::copy_read: context_.jobs.free(job); break;
    case Op::program:
    case Op::copy_program: on_programmed(job); break;
    case Op::erase:
      if (job.failed) retire(job, context_.counters.erase_failures);
      collector_.on_erased(job);
      break;
  }
  settle();
}

void Ftl::on_decoded(Job& first) {
  if (!first.failed || !rebuilder_ || !rebuilder_->take(first)) deliver(first);
}

void Ftl::deliver(Job& first) {
  const hw::Tag page_tag = first.tag;
  for (Job* job = &first; job; job = job->rider) {
    job->tag = page_tag ^ job->key;
    job->failed = first.failed;
  }
  if (first.task == Task::collect) return collector_.on_read(first);
  for_each_rider(first, [this](Job& job) { store_.on_read(job); });
}

void Ftl::on_programmed(Job& first) {
  const Place at = first.place;
  const Op op = first.op;
  const bool failed = first.failed;
  ++context_.counters.page_programs;
  context_.counters.slc_programs += first.slc;
  if (failed) retire(first, context_.counters.program_failures);
  for (const Job* job = first.rider; job; job = job->rider) map_.prefetch(job->lpn);
  for_each_rider(first, [&](Job& job) {
    job.op = op;
    job.failed = failed;
    if (job.task == Task::write) return store_.on_programmed(job);
    job.task == Task::collect ? collector_.on_programmed(job) : context_.jobs.free(job);
  });
  space_.programmed(at);
}

void Ftl::retire(const Job& job, std::uint64_t& failures) {
  ++failures;
  if (space_.retire(job.place)) binder_.update_quota(job.place.group);
}

void Ftl::end_of_requests() {
  idle_from_ = never;
  collector_.set_idle(false);
}

void Ftl::on_bus_idle(Time now) {
  context_.now = now;
  settle();
}

/// Whether someone waits for buffered writes that no more data will push out.
bool Ftl::must_drain() const {
  const bool stalled = dispatcher_.programs() == 0 && !packer_.waits_for_room();
  return buffer_->flushing() || store_.holds_up_others() || (buffer_->full() && stalled);
}

// Dies are served last, so that each sees all the work that this instant has for it.
void Ftl::settle() {
  while (true) {
    if (binder_.undecided()) binder_.decide();
    if (!space_.changed.empty()) {
      const GroupId group = space_.changed.pop();
      store_.review(group);
      packer_.review(group);
      collector_.review(group);
      if (!context_.superblocks) dispatcher_.wake(context_.die_of(PlaneId{group}));
    } else if (packer_.has_leftovers() && must_drain()) {
      packer_.drain();
    } else if (dispatcher_.any_awake()) {
      dispatcher_.serve_next();
    } else {
      return;
    }
  }
}

Stats Ftl::stats() const {
  Stats stats{context_.counters, space_.census(), map_.placed_units(), context_.geometry.page_size,
              regulator_ ? regulator_->policy().identification() : Identification{}};
  for (std::uint64_t* units : {&stats.host_page_writes, &stats.padding_pages, &stats.trimmed_pages,
                               &stats.gc_page_moves, &stats.redirected_pages, &stats.prefilled_pages}) {
    *units = divide_up<std::uint64_t>(*units, context_.units_per_page);
  }
  return stats;
}

void Ftl::reset_stats() {
  context_.reset_counters();
  if (regulator_) regulator_->policy().reset_stats();
}

std::vector<std::string> Ftl::waits() const {
  std::vector<std::string> lines;
  // Units may rest in the packer, with later writes of them behind, until more data comes.
  const std::size_t jobs = context_.jobs.in_use() - packer_.size() - store_.jobs_behind_locks();
  if (open_requests_ == 0 && jobs == 0 && !packer_.waits_for_room()) return lines;
  lines.push_back(
      fmt::format("the FTL has {} requests and {} jobs unfinished", open_requests_, context_.jobs.in_use()));
  if (binder_.undecided()) {
    lines.push_back(
        fmt::format("{} writes wait for ftl.allocation to choose their dies", binder_.undecided()));
  }
  if (buffer_) buffer_->describe_waits(lines);
  store_.describe_waits(lines);
  packer_.describe_waits(lines);
  dispatcher_.describe_waits(lines);
  return lines;
}

void Ftl::swap_mapping(Lpn a, Lpn b) {
  for (const Lpn lpn : {a, b}) {
    if (!map_[lpn].in_flash()) map_.place(lpn, binder_.book_home(lpn));
  }
  map_.swap(a, b);
}

}  // namespace nandscope::ftl
