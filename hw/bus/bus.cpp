#include "hw/bus/bus.h"

#include <utility>

#include "hw/bus/protocol.h"
#include "hw/nand/die.h"

namespace nandscope::hw {
namespace {

/// A burst can be left only between DDR words.
constexpr std::uint64_t word_bytes = 2;

}  // namespace

void set_times(Phase& phase, const Timing& timing, const BusConfig& config) {
  const Time opening = timing.opening(phase.opening, phase.burst);
  if (phase.is_status()) {
    phase.data_begin = phase.data_end = phase.end =
        phase.begin + static_cast<Time>(phase.polls.count) * opening;
    return;
  }
  phase.data_begin = phase.data_end = phase.begin + timing.prefix(phase) + opening;
  if (phase.burst != Burst::none)
    phase.data_end += transfer_time(config, std::uint64_t{phase.bytes} * phase.width);
  phase.end = phase.data_end + timing.postamble(phase.burst) + timing.closing(phase.closing);
}

Bus::Lane::Lane(Bus& bus, Probe& probe)
    : end(bus.timeline_, Stage::bus, [&bus, this] { bus.finish(*this); }),
      next_edge(bus.timeline_, Stage::bus, [&bus, this] { bus.follow_enable(*this); }) {
  probe.track(busy_since);
}

Bus::Bus(const sc_core::sc_module_name& name, Board& board)
    : sc_module(name),
      timeline_(board.timeline),
      config_(board.config),
      probe_(board.probe),
      siblings_hear_80h_(program_clears_siblings(board.config)),
      wiring_(board.config),
      main_(*this, board.probe),
      data_(wiring_.separate_command_bus ? std::make_unique<Lane>(*this, board.probe) : nullptr),
      timing_(board.config),
      phases_("controller", timeline_, [this](Phase& phase) { return begin(phase); }) {
  ce_n.init(wiring_.targets,
            [this](const char* pin, std::size_t /*target*/) { return new Pin(pin, timeline_); });
  phases_.on_amend = [this](Phase& run) {  // The controller has lowered the `stop_at` of its polls.
    if (&run != main_.phase) return;
    stop_polls(run);
    schedule(main_);
  };
}

void Bus::end_of_elaboration() {
  paused.listen([this](bool high) {
    if (high) leave_burst();
  });
}

Admission Bus::begin(Phase& phase) {
  const Geometry& geometry = config_.geometry;
  if (!phases_.direct() && (!geometry.holds(phase.die) || !geometry.holds(phase.row) ||
                            (phase.is_status() && phase.polls.size == 0))) {
    return Admission::invalid;
  }
  Lane& lane = data_ && phase.opening == Opening::sca_burst ? *data_ : main_;
  if (lane.phase) return Admission::full;
  phase.waited.idle_since = data_ && data_->phase ? never : last_end_;
  lane.phase = &phase;
  lane.busy_since = phase.begin = timeline_.now();
  if (burst_open_) {
    if (phase.is_resume()) {
      burst_open_ = false;
    } else if (!paused.level()) {
      probe_.emit(Violation{phase.begin, phase.die, phase.request, "burst-not-paused",
                            "the bus was used in the middle of a burst without the pause signal"});
    }
  }
  if (phase.is_status()) {
    phase.polls.count = polls_until_ready(phase);
    if (phase.polls.stop_at != never) stop_polls(phase);
  }
  schedule(lane);
  return Admission::taken;
}

/// No command reaches a die during the run, so its outcome is known in advance and the misses cost no events.
std::uint64_t Bus::polls_until_ready(const Phase& phase) const {
  const Polls& polls = phase.polls;
  const Time period = timing_.opening(phase.opening);
  const Time first_sample = phase.begin + timing_.status_sample(phase.opening);
  const auto ready_at = [&](std::uint32_t i) { return die_at(polls.dies[i]).ready_at(polls.dies[i].plane); };

  Time poll = 0;
  std::uint32_t i = 0;
  if (polls.repeat) {
    Time earliest = never;
    for (std::uint32_t die = 0; die < polls.size; ++die) earliest = std::min(earliest, ready_at(die));
    poll = divide_up(std::max<Time>(0, earliest - first_sample), period);
    i = static_cast<std::uint32_t>(poll % polls.size);
  }
  for (std::uint32_t left = polls.size - 1; left > 0 && ready_at(i) > first_sample + poll * period; --left) {
    ++poll;
    if (++i == polls.size) i = 0;
  }
  return poll + 1;
}

/// At least one poll goes through, so that the bus always makes progress.
void Bus::stop_polls(Phase& run) const {
  const Time begun =
      divide_up(std::max<Time>(1, run.polls.stop_at - run.begin), timing_.opening(run.opening));
  run.polls.count = std::min<std::uint64_t>(run.polls.count, begun);
}

/// So does at least one word. A burst that runs inside another's pause is not left.
void Bus::leave_burst() {
  Phase* const burst = main_.phase;
  if (!burst || burst->burst == Burst::none || burst->paused_at != never || burst_open_) return;
  burst->paused_at = timeline_.now();
  const std::uint64_t elapsed = std::max<Time>(1, burst->paused_at - burst->data_begin);
  const std::uint64_t moved =
      word_bytes * divide_up<std::uint64_t>(elapsed * config_.bus.rate, word_bytes * burst->width * us);
  if (moved >= burst->bytes) return;
  burst->bytes = static_cast<std::uint32_t>(moved);
  burst->exited = true;
  burst->closing = Closing::none;
  schedule(main_);
}

void Bus::schedule(Lane& lane) {
  Phase& phase = *lane.phase;
  set_times(phase, timing_, config_.bus);
  if (phase.is_status()) phase.die = phase.polls.last();
  lane.die = &die_at(phase.die);
  lane.die->prefetch();
  lane.end.set(phase.end);
  // The edges within a phase cost an alarm each, so they are made only if somebody can see them.
  if (timeline_.watched()) return follow_enable(lane);
  // A first look may come at any moment, unless the drive runs ahead, where no edge is at the kernel's time.
  if (&lane == &main_ && !timeline_.runs_ahead()) enable(lane, phase.die);
}

void Bus::follow_enable(Lane& lane) {
  const Phase& phase = *lane.phase;
  const Time now = timeline_.now();
  if (now >= phase.end) return;
  const Time period = phase.is_status() ? timing_.opening(phase.opening) : phase.end - phase.begin;
  const Time poll = (now - phase.begin) / period;
  const Time start = phase.begin + poll * period;
  Time next = start + period;
  bool low = false;
  for (const Span span : enable_spans(config_, phase, poll)) {
    if (now >= start + span.end) continue;
    low = now >= start + span.begin;
    next = start + (low ? span.end : span.begin);
    break;
  }
  low ? enable(lane, phase.is_status() ? phase.polls.at(poll) : phase.die) : disable(lane);
  lane.next_edge.set(next < phase.end ? next : never);
}

void Bus::enable(Lane& lane, DieAddress die) {
  if (lane.enabled == &die_at(die)) return;
  disable(lane);
  lane.enabled = &die_at(die);
  lane.enable = &ce_n[wiring_.target_of(die)];
  lane.enable->drive(false);
}

void Bus::disable(Lane& lane) const {
  if (!lane.enabled) return;
  if (timeline_.watched()) lane.enabled->sample_enable();  // Otherwise nothing can be in the wire.
  lane.enabled = nullptr;
  const Lane* const other = &lane == &main_ ? data_.get() : &main_;
  if (!other || !other->enabled || other->enable != lane.enable) lane.enable->drive(true);
}

void Bus::finish(Lane& lane) {
  Phase& phase = *std::exchange(lane.phase, nullptr);
  lane.next_edge.set(never);
  disable(lane);
  if (phase.is_status())
    phase.sampled_at = phase.end - timing_.opening(phase.opening) + timing_.status_sample(phase.opening);
  burst_open_ |= phase.exited;
  last_end_ = phase.end;

  if (siblings_hear_80h_ && phase.opening == Opening::program) clear_siblings(phase.die);
  lane.die->receive(phase);
  probe_.emit(phase);
  lane.busy_since = never;
  phases_.respond(phase);
}

void Bus::clear_siblings(DieAddress die) const {
  for (DieAddress sibling{die.channel, die.way}; sibling.die < wiring_.dies_per_way; ++sibling.die) {
    if (sibling.die != die.die) die_at(sibling).clear_registers();
  }
}

}  // namespace nandscope::hw
