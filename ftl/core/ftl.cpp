#include "ftl/core/ftl.h"

#include <fmt/core.h>

#include <utility>

#include "ftl/space/prefill.h"

namespace nandscope::ftl {

using hw::Op;

Ftl::Ftl(const hw::Config& hardware, const Config& config, const Policies& policies, Port& port)
    : context_(hardware, config, port),
      space_(context_, *find_policy(policies.gc, config.gc)),
      map_(context_, space_),
      dispatcher_(context_, space_, find_policy(policies.scheduler, config.scheduler)->make(context_)),
      binder_(context_, space_, dispatcher_,
              find_policy(policies.allocation, config.allocation)->make(context_)),
      store_(context_, space_, map_, binder_, dispatcher_),
      collector_(context_, space_, map_, dispatcher_, store_.map_cache(),
                 binder_.allocator().collects_twins()),
      buffer_(config.write_buffer ? std::make_unique<WriteBuffer>(context_, store_) : nullptr),
      decoder_(config.t_ecc_decode),
      has_timers_(config.t_ecc_decode || config.t_ecc_encode || config.gc_idle_after ||
                  hardware.nand.ispp.enabled),
      idle_from_(config.gc_idle_after ? config.gc_idle_after : never) {
  if (hardware.nand.ispp.enabled) {
    regulator_ = std::make_unique<Regulator>(context_, map_, dispatcher_, store_,
                                             find_policy(policies.cost, config.cost)->make(context_));
  }
  prefill(context_, space_, map_, binder_, *find_policy(policies.gc, config.gc));
}

bool Ftl::accept(Request& request, Time now) {
  if (request.op != RequestOp::flush) {
    const std::uint64_t capacity = context_.host_pages * context_.geometry.page_size;
    if (request.offset > capacity || request.bytes > capacity - request.offset) return false;
  }
  processor_free_ = std::max(processor_free_, now) + context_.config.t_firmware;
  if (buffer_ && request.op == RequestOp::write && context_.config.buffer_bandwidth) {
    processor_free_ += static_cast<Time>(static_cast<double>(request.bytes) * second /
                                         static_cast<double>(context_.config.buffer_bandwidth));
  }
  request.due = processor_free_;
  request.next_arrival = nullptr;
  (first_arrival_ ? last_arrival_->next_arrival : first_arrival_) = &request;
  last_arrival_ = &request;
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
  while (next_start() <= now) start(*std::exchange(first_arrival_, first_arrival_->next_arrival));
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
  binder_.allocator().on_request(request);
  if (request.op == RequestOp::flush) {
    if (buffer_) buffer_->flush(make_job(request, Task::write, Lpn{}));
  } else if (request.op == RequestOp::trim) {
    start_trim(request);
  } else {
    start_pages(request);
  }
  binder_.decide();  // Now, so that its writes join the queues ahead of later reads.
  end_part(request);
}

Job& Ftl::make_job(Request& request, Task task, Lpn lpn) {
  Job& job = context_.jobs.make(task, lpn, this, request.id);
  job.host = &request;
  ++request.parts_left;
  ++open_pages_;
  return job;
}

void Ftl::start_pages(Request& request) {
  const std::uint32_t page_size = context_.geometry.page_size;
  const bool reads = request.op == RequestOp::read;
  auto [lpn, column] = context_.by_page_size.divide(request.offset);
  for (std::uint64_t left = request.bytes; left; ++lpn, column = 0) {
    Job& job = make_job(request, reads ? Task::read : Task::write, Lpn{lpn});
    job.column = column;
    job.bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(left, page_size - column));
    left -= job.bytes;
    if (regulator_) regulator_->on_access(job);
    if (reads) {
      job.note = request.tags.size();
      request.tags.push_back(zeros_tag);
      buffer_ ? buffer_->read(job) : store_.submit(job);
    } else {
      job.whole = job.bytes == page_size;
      job.edit = Edit::of_write(request.id, job.lpn, job.whole);
      buffer_ ? buffer_->write(job) : store_.submit(job);
    }
  }
}

void Ftl::start_trim(Request& request) {
  const std::uint64_t page_size = context_.geometry.page_size;
  const std::uint64_t first = divide_up(request.offset, page_size);
  const std::uint64_t end = (request.offset + request.bytes) / page_size;
  for (std::uint64_t page = first; page < end; ++page) {
    const Lpn lpn{page};
    ++context_.counters.trimmed_pages;
    if (buffer_) buffer_->discard(lpn);
    if (!store_.try_trim(lpn)) store_.submit(make_job(request, Task::trim, lpn));

    MapCache* map_cache = store_.map_cache();
    if (map_cache && (page == first || page % context_.entries_per_map_page == 0)) {
      Job& update = make_job(request, Task::trim, lpn);
      if (map_cache->look_up(update)) on_done(update);
    }
  }
}

void Ftl::on_done(Job& job) {
  Request& request = *job.host;
  if (job.task == Task::read) request.tags[job.note] = job.tag;
  // Counted now, like its program, so that a warm-up cuts both at the same point.
  context_.counters.host_page_writes += request.op == RequestOp::write;
  if (request.parts_left == 1) request.times = job.path;
  context_.jobs.free(job);
  --open_pages_;
  end_part(request);
}

void Ftl::end_part(Request& request) {
  if (--request.parts_left) return;
  if (--open_requests_ == 0) {
    const Config& config = context_.config;
    if (config.gc_idle_after) idle_from_ = context_.now + config.gc_idle_after;
    if (regulator_ && regulator_->has_rewrites()) rewrite_from_ = context_.now + config.rewrite_after;
  }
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
      if (!decoder_.hold(job, now)) on_decoded(job);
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

void Ftl::on_decoded(Job& job) { job.task == Task::collect ? collector_.on_read(job) : store_.on_read(job); }

void Ftl::on_programmed(Job& job) {
  const Place at = job.place;
  ++context_.counters.page_programs;
  if (job.failed) retire(job, context_.counters.program_failures);
  if (job.task == Task::write) {
    store_.on_programmed(job);
  } else if (job.task == Task::collect) {
    collector_.on_programmed(job);
  } else {
    ++context_.counters.padding_pages;
    context_.jobs.free(job);
  }
  space_.programmed(at);
}

void Ftl::retire(const Job& job, std::uint64_t& failures) {
  ++failures;
  if (space_.retire(job.place)) binder_.update_quota(job.place.plane);
}

void Ftl::on_bus_idle(Time now) {
  context_.now = now;
  settle();
}

// Dies are served last, so that each sees all the work that this instant has for it.
void Ftl::settle() {
  while (true) {
    if (binder_.undecided()) binder_.decide();
    if (!space_.changed.empty()) {
      const PlaneId plane = space_.changed.pop();
      store_.review(plane);
      collector_.review(plane);
      dispatcher_.wake(context_.die_of(plane));
    } else if (dispatcher_.any_awake()) {
      dispatcher_.serve_next();
    } else {
      return;
    }
  }
}

Stats Ftl::stats() const {
  return {context_.counters, space_.census(), map_.placed_pages(),
          regulator_ ? regulator_->policy().identification() : Identification{}};
}

void Ftl::reset_stats() {
  context_.reset_counters();
  if (regulator_) regulator_->policy().reset_stats();
}

std::vector<std::string> Ftl::waits() const {
  std::vector<std::string> lines;
  if (open_requests_ || context_.jobs.in_use()) {
    lines.push_back(fmt::format("the FTL has {} requests and {} page jobs unfinished", open_requests_,
                                context_.jobs.in_use()));
  }
  if (binder_.undecided()) {
    lines.push_back(
        fmt::format("{} writes wait for ftl.allocation to choose their dies", binder_.undecided()));
  }
  if (buffer_) buffer_->describe_waits(lines);
  store_.describe_waits(lines);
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
