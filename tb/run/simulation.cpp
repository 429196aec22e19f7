#include "tb/run/simulation.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "hw/base/error.h"
#include "hw/wiring.h"
#include "tb/run/results.h"
#include "tb/run/workloads.h"
#include "tb/stats/ftl_stats.h"

namespace nandscope::tb {
namespace {

constexpr std::size_t violations_described = 5;
constexpr std::size_t waits_described = 20;

std::vector<const Source*> sources_of(const std::vector<Stream>& streams) {
  std::vector<const Source*> sources;
  sources.reserve(streams.size());
  for (const Stream& stream : streams) sources.push_back(stream.source.get());
  return sources;
}

std::unique_ptr<Scoreboard> scoreboard_for(const Config& config) {
  if (!config.checks.data) return nullptr;
  return std::make_unique<Scoreboard>(ftl::capacity(config.hardware, config.ftl),
                                      config.hardware.geometry.page_size);
}

void append(std::vector<std::string>& to, const std::vector<std::string>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

Simulation::Simulation(const Config& config, hw::Splice* splice)
    : Simulation(config, open_streams(config), splice) {}

Simulation::Simulation(const Config& config, std::vector<Stream> streams, hw::Splice* splice)
    : config_(config),
      sources_(sources_of(streams)),
      scoreboard_(scoreboard_for(config)),
      drive_("drive", timeline_, config_.hardware, config_.ftl, probe_, splice, config_.policies),
      host_("host", timeline_, config.host, std::move(streams), scoreboard_.get(),
            [this](const Transaction& transaction) { record(transaction); }),
      flash_stats_(config.hardware, probe_),
      stream_stats_(sources_.size()) {
  host_.socket().bind(drive_.socket());
  probe_.attach(*this, hw::Probe::violations);
}

Json Simulation::run() {
  host_.rethrow_source_error();
  std::vector<std::string> unfinished;
  try {
    sc_core::sc_start();
    unfinished = unfinished_work();
  } catch (const sc_core::sc_report& report) {  // What the kernel makes of any exception in a process.
    unfinished.push_back(
        fmt::format("the run stopped at {} us: {}", in_us(timeline_.now()), report.get_msg()));
  }
  host_.rethrow_source_error();
  if (unfinished.empty() && config_.host.warmup > 0 && completed_ <= config_.host.warmup) {
    throw InputError(fmt::format("host.warmup = {} leaves none of the {} requests to measure: lower it",
                                 config_.host.warmup, completed_));
  }
  return results(unfinished);
}

void Simulation::interrupt() {
  interrupted_ = true;
  sc_core::sc_pause();
}

void Simulation::record(const Transaction& transaction) {
  last_completion_ = transaction.end;
  if (++completed_ > config_.host.warmup) {
    stream_stats_[transaction.stream].add(transaction);
    series_.add(transaction);
  } else if (completed_ == config_.host.warmup) {
    begin_ = transaction.end;
    series_ = TimeSeries(begin_);
    flash_stats_.restart(begin_);
    drive_.reset_stats();
  }
  for (const Host::OnComplete& action : on_complete_) action(transaction);
}

void Simulation::on_violation(const hw::Violation& violation) {
  if (++violations_ > violations_described) return;
  const hw::DieAddress die = violation.die;
  first_violations_.push_back(fmt::format(
      "protocol violation at {} us on ch{}.way{}.die{}, request {}: {}: {}", in_us(violation.time),
      die.channel, die.way, die.die, violation.request, violation.rule, violation.detail));
}

std::vector<std::string> Simulation::unfinished_work() const {
  if (interrupted_) return {fmt::format("interrupted after {} requests", completed_)};
  const std::vector<std::string> waits = drive_.waits();
  if (host_.in_flight() == 0 && waits.empty()) {
    const std::size_t leaked = host_.outstanding() + drive_.outstanding();
    if (leaked == 0) return {};
    return {fmt::format("{} payloads leaked", leaked)};
  }
  std::string stall =
      fmt::format("the run stalled at {} us: the host waits for {} requests, and nothing is due",
                  in_us(timeline_.now()), host_.in_flight());
  for (std::size_t i = 0; i < std::min(waits.size(), waits_described); ++i) stall += "\n  " + waits[i];
  if (waits.size() > waits_described) stall += fmt::format("\n  and {} more", waits.size() - waits_described);
  return {stall};
}

Json Simulation::results(const std::vector<std::string>& unfinished) const {
  const Time end = std::max(last_completion_, flash_stats_.last_phase_end());
  RequestStats all;
  for (const RequestStats& stats : stream_stats_) all.merge(stats);
  std::vector<std::string> errors = unfinished, notes;
  if (scoreboard_) append(errors, scoreboard_->first_mismatches());
  append(errors, first_violations_);

  Json result{
      {"version", NANDSCOPE_VERSION},
      {"partial", !unfinished.empty()},
      {"errors", errors},
      {"notes", notes},
      {"config", to_json(config_)},
      {"capacity_bytes", drive_.capacity()},
      {"controller_pins", hw::Wiring(config_.hardware).controller_pins(config_.hardware.bus.interface)},
      {"sim_time_us", in_us(end)},
      {"host", all.json(begin_)}};
  const std::vector<StreamOptions> streams = streams_of(config_);
  for (std::size_t i = 0; i < streams.size(); ++i) {
    const std::string& name = streams[i].name;
    Json& owner = name.empty() ? result : result["streams"][name] = stream_stats_[i].json(begin_);
    if (const auto* trace = dynamic_cast<const TraceSource*>(sources_[i]))
      owner["trace"] = trace_json(*trace, notes);
  }
  result["notes"] = notes;
  flash_stats_.report(end, config_.energy, result);
  result["ftl"] = to_json(drive_.stats());
  result["checks"] = {{"reads_verified", scoreboard_ ? scoreboard_->reads_verified() : 0},
                      {"data_mismatches", scoreboard_ ? scoreboard_->mismatches() : 0},
                      {"protocol_violations", violations_}};
  result["series"] = series_.json();
  return result;
}

Json simulate(const Config& config) { return Simulation(config).run(); }

}  // namespace nandscope::tb
