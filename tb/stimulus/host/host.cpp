#include "tb/stimulus/host/host.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "hw/base/error.h"

namespace nandscope::tb {
namespace {

std::uint32_t advance(std::uint32_t& place, std::uint32_t size) {
  return std::exchange(place, place + 1 == size ? 0 : place + 1);
}

}  // namespace

Host::Host(const sc_core::sc_module_name& name, hw::Timeline& timeline, const HostOptions& options,
           std::vector<HostStream> streams, Scoreboard* scoreboard, OnComplete on_complete)
    : sc_module(name),
      timeline_(timeline),
      depth_(options.queue_depth),
      earliest_end_(options.least_erases ? never : 0),
      scoreboard_(scoreboard),
      on_complete_(std::move(on_complete)),
      sender_("socket", [this](ftl::Request& request, bool accepted) { on_response(request, accepted); }),
      alarm_(timeline, hw::Stage::arrivals, [this] { admit(); }),
      dues_(streams.size()) {
  if (options.link.bandwidth || options.link.latency) {
    link_.emplace(
        timeline, options.link, [this](Transaction& transaction) { send(transaction); },
        [this](Transaction& transaction) { complete(transaction); });
  }
  for (HostStream& stream : streams) {
    if (options.arbitration == Arbitration::round_robin) stream.weight = 1;
    phases_to_come_.insert(queues_.emplace_back(std::move(stream)).phase);
  }
  for (const Queue& queue : queues_) refile(queue);
  begin_phases();
}

void Host::begin_phases() {
  while (!phases_to_come_.empty() && in_flight_ == 0 && next_due() == never) {
    const std::uint32_t phase = phases_to_come_.extract(phases_to_come_.begin()).value();
    for (Queue& queue : queues_) {
      if (queue.phase != phase) continue;
      queue.begin = std::max(timeline_.now(), queue.delay);
      std::fill(queue.free_since.begin(), queue.free_since.end(), queue.begin);
      queue.source->begin(timeline_);
      read_ahead(queue);
      refile(queue);
    }
    alarm_.set_if_sooner(next_due());
  }
}

void Host::look_for_end() {
  begin_phases();
  if (on_end_ && next_due() == never) on_end_();
}

double Host::progress() const {
  // Each phase counts the same, and is as far as its slowest stream.
  std::map<std::uint32_t, double> phases;
  for (const Queue& queue : queues_) {
    double share = queue.source->progress();
    if (phases_to_come_.count(queue.phase) > 0) {
      share = 0;
    } else if (queue.next.time == never) {
      share = 1;
    } else if (queue.duration != never) {
      if (earliest_end_ == never) return -1;
      share = std::max(share, static_cast<double>(timeline_.now() - queue.begin) /
                                  static_cast<double>(duration_of(queue)));
    }
    if (share < 0) return share;
    double& least = phases.try_emplace(queue.phase, 1).first->second;
    least = std::min(least, share);
  }
  double sum = 0;
  for (const auto& [phase, share] : phases) sum += share;
  return sum / static_cast<double>(phases.size());
}

void Host::rethrow_source_error() const {
  if (source_error_) std::rethrow_exception(source_error_);
}

void Host::submit(const Access& access, std::uint32_t placement) {
  queues_[0].placement = placement;
  queues_[0].next = access;
  issue(queues_[0]);
}

void Host::admit() {
  const Time now = timeline_.now();
  Time due = next_due();
  for (; due <= now; due = next_due()) {
    Queue& queue = arbitrate(now);
    if (queue.arrival() - queue.begin < duration_of(queue)) {
      issue(queue);
    } else {
      queue.next.time = never;
      refile(queue);
    }
  }
  alarm_.set_if_sooner(due);
  if (in_flight_ == 0) look_for_end();
}

Time Host::next_due() const { return in_flight_ < depth_ ? static_cast<Time>(dues_.lowest()) : never; }

Host::Queue& Host::arbitrate(Time now) {
  if (grants_ >= queues_[turn_].weight || queues_[turn_].due() > now) {
    grants_ = 0;
    turn_ = dues_.next_within(now, turn_ + 1);
  }
  ++grants_;
  return queues_[turn_];
}

Transaction& Host::fresh_transaction() {
  Transaction& transaction = transactions_.reuse();
  transaction.link = transaction.data_time = 0;
  transaction.progress = nullptr;
  transaction.failed = false;
  transaction.times = {};
  transaction.tags.clear();
  transaction.ranges.clear();
  transaction.whole = nullptr;
  return transaction;
}

void Host::issue(Queue& queue) {
  Transaction& transaction = fresh_transaction();
  const Access& access = queue.next;
  transaction.op = access.op;
  transaction.offset = queue.base + access.offset;
  transaction.bytes = access.bytes;
  transaction.placement = queue.placement;
  transaction.line = access.line;
  transaction.ticket = access.ticket;
  transaction.stream = queue.index;
  transaction.queue = static_cast<std::uint32_t>(&queue - queues_.data());
  transaction.measured_from = queue.begin + queue.ramp;
  transaction.timed = queue.timed;
  transaction.start = queue.arrival();
  if (!queue.timed) advance(queue.taken, queue.depth);
  if (!access.more.empty()) transaction.ranges.push_back({transaction.offset, transaction.bytes});
  for (const ByteRange& range : access.more) {
    transaction.ranges.push_back({queue.base + range.offset, range.bytes});
    transaction.bytes += range.bytes;
  }
  ++queue.in_flight;
  ++in_flight_;

  read_ahead(queue);
  refile(queue);
  transaction.next_offset = queue.base + queue.next.offset;
  link_ ? link_->to_drive(transaction) : send(transaction);
}

void Host::read_ahead(Queue& queue) {
  try {
    if (queue.source->next(queue.next)) {
      const Time time = queue.timed || queue.paced ? queue.next.time : 0;
      queue.next.time = queue.begin + std::min(time, end_of_time - queue.begin);
      if (time < duration_of(queue)) return;  // Or the drive would idle until it is due.
    }
  } catch (...) {
    refuse_workload(std::current_exception());
  }
  queue.next.time = never;
}

void Host::refuse_workload(std::exception_ptr error) {
  if (!source_error_) source_error_ = std::move(error);
  if (!sc_core::sc_is_running()) return;
  stop();
  sc_core::sc_pause();
  timeline_.synchronise();
}

void Host::check_that_time_passes(Queue& queue, Time now) {
  queue.ends_at_once = std::exchange(queue.last_end, now) == now ? queue.ends_at_once + 1 : 1;
  if (queue.ends_at_once != std::uint64_t{deepest_queue} + queue.depth) return;
  refuse_workload(std::make_exception_ptr(InputError(
      "on this drive the requests take no time, so a run of a given duration would never end: give "
      "workload.requests or workload.rate, or set ftl.t_firmware or host.link.latency")));
}

void Host::resume(Queue& queue) {
  queue.resumed = timeline_.now() + queue.next.pause;
  const bool too_late = queue.resumed - queue.begin >= duration_of(queue) && !queue.timed;
  if (too_late) queue.next.time = never;
}

void Host::send(Transaction& transaction) {
  if (!transaction.ranges.empty()) return send_ranges(transaction);
  transaction.id = sent_++;
  if (scoreboard_) scoreboard_->sent(transaction);
  if (on_send_) on_send_(transaction);
  sender_.send(transaction);
}

void Host::send_ranges(Transaction& whole) {
  whole.id = sent_;
  whole.ranges_in_flight = whole.ranges.size();
  for (const ByteRange& bytes : whole.ranges) {
    Transaction& range = fresh_transaction();
    range.op = whole.op;
    range.offset = bytes.offset;
    range.bytes = bytes.bytes;
    range.placement = whole.placement;
    range.line = whole.line;
    range.whole = &whole;
    send(range);
  }
}

void Host::on_response(ftl::Request& request, bool accepted) {
  if (!accepted) {
    throw RunError(fmt::format("the drive refused request {}: {} bytes at offset {}", request.id,
                               request.bytes, request.offset));
  }
  auto& transaction = static_cast<Transaction&>(request);
  transaction.end = timeline_.now();
  if (scoreboard_ && transaction.op == ftl::RequestOp::read) scoreboard_->check(transaction);
  transaction.whole ? finish_range(transaction) : respond(transaction);
}

void Host::finish_range(Transaction& range) {
  Transaction& whole = *range.whole;
  whole.times = range.times;
  whole.failed |= range.failed;
  transactions_.free(range);
  if (--whole.ranges_in_flight == 0) respond(whole);
}

void Host::respond(Transaction& transaction) { link_ ? link_->to_host(transaction) : complete(transaction); }

void Host::complete(Transaction& transaction) {
  const Time now = transaction.end = timeline_.now();
  on_complete_(transaction);

  Queue& queue = queues_[transaction.queue];
  if (queue.endless) check_that_time_passes(queue, now);
  if (!queue.timed) queue.free_since[advance(queue.freed, queue.depth)] = now;
  const bool was_full = queue.in_flight >= queue.depth || in_flight_ >= depth_;
  --queue.in_flight;
  --in_flight_;
  const bool resumes = queue.in_flight == queue.next.behind;
  if (resumes) resume(queue);
  refile(queue);
  transactions_.free(transaction);
  if (was_full || resumes) alarm_.set_if_sooner(std::max(next_due(), now));
  if (in_flight_ == 0) look_for_end();
}

}  // namespace nandscope::tb
