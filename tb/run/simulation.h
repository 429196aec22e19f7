#pragma once

#include "ftl/drive.h"
#include "tb/config/config.h"
#include "tb/host/host.h"
#include "tb/stats/flash_stats.h"
#include "tb/stats/request_stats.h"
#include "tb/stats/time_series.h"

namespace nandscope::tb {

/// A host, a drive, their checks and their statistics. SystemC elaborates once, so a process runs only one.
class Simulation : hw::Observer {
 public:
  /// `config` must be valid. Opens the traces and prepares the drive.
  explicit Simulation(const Config& config, hw::Splice* splice = nullptr);
  /// With these streams in place of the configuration's: one for each of streams_of().
  Simulation(const Config& config, std::vector<Stream> streams, hw::Splice* splice = nullptr);

  // For observers, which are attached before run().
  hw::Probe& probe() { return probe_; }
  hw::Timeline& timeline() { return timeline_; }
  ftl::Drive& drive() { return drive_; }
  const Host& host() const { return host_; }
  /// Called for every request, also during the warm-up.
  void on_complete(Host::OnComplete action) { on_complete_.push_back(std::move(action)); }

  /// Runs until the drive is quiet and returns the results of docs/results.md. A failed check or an
  /// unfinished run is among their `errors`; a bad line in a trace throws an InputError.
  Json run();
  /// Makes run() return soon, with results marked `partial`.
  void interrupt();

 private:
  void record(const Transaction& transaction);
  void on_violation(const hw::Violation& violation) override;
  std::vector<std::string> unfinished_work() const;
  Json results(const std::vector<std::string>& unfinished) const;

  Config config_;
  std::vector<const Source*> sources_;
  hw::Timeline timeline_{"timeline"};
  hw::Probe probe_;
  std::unique_ptr<Scoreboard> scoreboard_;
  ftl::Drive drive_;
  Host host_;
  std::vector<Host::OnComplete> on_complete_;

  FlashStats flash_stats_;
  std::vector<RequestStats> stream_stats_;
  TimeSeries series_;
  std::uint64_t completed_ = 0;
  Time begin_ = 0;  // Of the statistics.
  Time last_completion_ = 0;
  std::uint64_t violations_ = 0;
  std::vector<std::string> first_violations_;
  bool interrupted_ = false;
};

}  // namespace nandscope::tb
