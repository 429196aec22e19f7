// An FTL between a checking host and a small fake flash, with no SystemC kernel.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "ftl/drive/ftl.h"

namespace nandscope::ftl {

inline constexpr std::uint64_t page = 4 * KiB;

/// One plane of 16 blocks of 8 pages of 4 KiB, with one time for each operation.
hw::Config tiny();
/// The write amplification of `fifo` under uniform writes, where `a` is the units in circulation over the
/// host's.
double lambert_amplification(double a);
/// The least ftl.spare that validate() accepts, as its message names it.
double least_spare(const hw::Config& hardware, Config config);

/// Makes requests, and checks each read against the writes and trims sent before it.
class HostModel {
 public:
  struct Sent : Request {
    Time sent = 0;
    Time finished = never;
    std::vector<hw::Tag> expected;
    Time latency() const { return finished - sent; }
  };

  HostModel(const hw::Config& hardware, const Config& config)
      : unit_(unit_size(hardware.geometry, config)), entry_(mapping_unit(hardware.geometry, config)) {}

  Sent& make(RequestOp op, std::uint64_t offset, std::uint64_t bytes, Time now);
  void finish(Request& request, Time now);

  std::uint64_t outstanding = 0;
  std::uint64_t mismatches = 0;

 private:
  std::uint64_t unit_, entry_;
  std::deque<Sent> requests_;
  std::map<std::uint64_t, hw::Tag> tags_;
};

/// A command as it was sent, with the first job that it served.
struct Logged : hw::Command {
  Lpn lpn;
  Task task = Task::parity;
};

/// Each die does one command at a time in its nominal array time, urgent ones first. The bus takes no time.
class Rig final : Port {
 public:
  using Sent = HostModel::Sent;

  Rig(const hw::Config& hardware, const Config& config, const Policies& policies = {});
  ~Rig();

  /// Waits until fewer than `depth` requests are outstanding, then sends one.
  Sent& send(RequestOp op, std::uint64_t offset, std::uint64_t bytes, std::uint32_t placement = 0);
  Sent& read(std::uint64_t lpn, std::uint64_t pages = 1) { return send_pages(RequestOp::read, lpn, pages); }
  Sent& write(std::uint64_t lpn, std::uint64_t pages = 1) { return send_pages(RequestOp::write, lpn, pages); }
  Sent& trim(std::uint64_t lpn, std::uint64_t pages = 1) { return send_pages(RequestOp::trim, lpn, pages); }
  Sent& flush() { return send(RequestOp::flush, 0, 0); }
  /// Writes single units drawn from the first `span`, or from all.
  void write_randomly(std::uint64_t count, std::uint64_t span = 0);

  /// Handles the next event. False if there is none.
  bool step();
  void wait_for(const Sent& request);
  /// Runs until nothing is left to do, and checks that nothing is left waiting.
  void drain();
  /// Drains, reads every page back, and drains again.
  void verify();

  std::uint64_t host_pages() const { return ftl.setup().capacity() / hardware_.geometry.page_size; }
  std::uint64_t count(hw::Op op) const { return counts_[static_cast<std::size_t>(op)]; }
  Stats stats() const { return ftl.stats(); }

  /// The commands of one kind in the log.
  std::vector<Logged> logged(hw::Op op) const;

  std::set<std::uint32_t> busy_buses;  ///< What the FTL is told; commands still take no bus time.
  std::uint64_t depth = 32;
  Time now = 0;
  bool keep_log = false;
  std::vector<Logged> log;  ///< `times.started` is when each was sent.
  /// Says which commands fail, in place of the configured rates.
  std::function<bool(const hw::Command&)> fails;

 private:
  struct Die {
    std::unique_ptr<hw::Cells> cells;
    std::deque<hw::Command*> commands;  // The first one is running.
    hw::Tag copied = 0;
    std::uint32_t word_line_left = 0;
    bool word_line_fails = false;
  };

  Sent& send_pages(RequestOp op, std::uint64_t lpn, std::uint64_t pages) {
    return send(op, lpn * hardware_.geometry.page_size, pages * hardware_.geometry.page_size);
  }
  void send(hw::Command& command) override;
  void respond(Request& request) override { host.finish(request, now); }
  hw::Cells& cells(hw::DieId die) override;
  bool bus_idle(std::uint32_t channel) const override { return busy_buses.count(channel) == 0; }
  bool still_loading(hw::DieAddress /*die*/) const override { return false; }
  void begin(hw::DieId die);
  void execute(Die& die, hw::Command& command);

  hw::Config hardware_;
  hw::CellStore store_{hardware_};
  std::vector<Die> dies_;
  std::multimap<Time, hw::DieId> ends_;
  std::array<std::uint64_t, 5> counts_{};
  Random random_{7};

 public:
  HostModel host;
  Ftl ftl;
};

}  // namespace nandscope::ftl
