#include "ftl/front/front_end.h"

namespace nandscope::ftl {

FrontEnd::FrontEnd(const sc_core::sc_module_name& name, hw::Timeline& timeline, const FrontConfig& config,
                   std::uint32_t placements)
    : sc_module(name),
      timeline_(timeline),
      places_(config.queue_depth),
      placements_(placements),
      arbitration_(config.arbitration),
      ftl_("ftl",
           [this](Request& request, bool accepted) { finish(static_cast<Submission&>(request), accepted); }),
      alarm_(timeline, hw::Stage::arrivals, [this] { fetch(); }) {
  if (config.link.bandwidth == 0 && config.link.latency == 0) return;
  link_.emplace(timeline, config.link, [this](Submission& request, bool at_drive) {
    at_drive ? start(request) : complete(request);
  });
}

void FrontEnd::connect(Client& client, std::vector<std::uint32_t> weights) {
  client_ = &client;
  weights_ = std::move(weights);
  if (arbitration_ == Arbitration::round_robin) weights_.assign(weights_.size(), 1);
  doorbells_ = Ranking(weights_.size());
  for (std::size_t queue = 0; queue < weights_.size(); ++queue) doorbells_.set(queue, never);
}

void FrontEnd::fetch() {
  const Time now = timeline_.now();
  calling_client_ = true;
  while (next_fetch() <= now) {
    Submission* const request = client_->fetch(weights_.size() == 1 ? 0 : arbitrate(now));
    if (!request) continue;
    ++open_;
    request->status = Status::success;
    link_ ? link_->to_drive(*request) : start(*request);
  }
  await_doorbells();
}

std::uint32_t FrontEnd::arbitrate(Time now) {
  if (grants_ >= weights_[turn_] || static_cast<Time>(doorbells_[turn_]) > now) {
    grants_ = 0;
    turn_ = static_cast<std::uint32_t>(doorbells_.next_within(now, turn_ + 1));
  }
  ++grants_;
  return turn_;
}

void FrontEnd::set_alarm() { alarm_.set_if_sooner(std::max(next_fetch(), timeline_.now())); }

void FrontEnd::await_doorbells() {
  calling_client_ = false;
  if (next_fetch() != never) return set_alarm();
  if (open_ == 0) client_->on_idle();
}

void FrontEnd::start(Submission& request) {
  request.id = started_;
  if (!request.ranges.empty()) return start_ranges(request);
  ++started_;
  for (Monitor* monitor : monitors_) monitor->on_start(request);
  ftl_.send(request);
}

void FrontEnd::start_ranges(Submission& whole) {
  whole.ranges_left = whole.ranges.size();
  for (const ByteRange& bytes : whole.ranges) {
    Submission& range = ranges_.reuse();
    range.op = whole.op;
    range.offset = bytes.offset;
    range.bytes = bytes.bytes;
    range.placement = whole.placement;
    range.status = Status::success;
    range.whole = &whole;
    start(range);
  }
}

void FrontEnd::finish(Submission& request, bool accepted) {
  if (!accepted)
    request.status = request.placement < placements_ ? Status::out_of_range : Status::invalid_field;
  if (request.failed) request.status = Status::unrecovered_read;
  for (Monitor* monitor : monitors_) monitor->on_finish(request, timeline_.now());
  if (!request.whole) return link_ ? link_->to_host(request) : complete(request);

  Submission& whole = *request.whole;
  whole.times = request.times;
  if (request.status != Status::success) whole.status = request.status;
  ranges_.free(request);
  if (--whole.ranges_left == 0) link_ ? link_->to_host(whole) : complete(whole);
}

void FrontEnd::complete(Submission& request) {
  --open_;
  calling_client_ = true;
  client_->complete(request);
  await_doorbells();
}

}  // namespace nandscope::ftl
