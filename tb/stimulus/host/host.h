#pragma once

#include <algorithm>
#include <exception>
#include <memory>
#include <optional>
#include <set>

#include "hw/base/ranking.h"
#include "hw/kernel/sender.h"
#include "tb/stimulus/host/link.h"
#include "tb/stimulus/host/scoreboard.h"
#include "tb/stimulus/workload/source.h"

namespace nandscope::tb {

/// A workload and its queue.
struct HostStream {
  std::unique_ptr<Source> source;
  std::uint64_t base = 0;  ///< Added to the source's offsets.
  bool timed = false;      ///< Otherwise a closed loop.
  std::uint32_t depth = 1;
  std::uint32_t weight = 1;
  std::uint32_t placement = 0;
  bool paced = false;       ///< A closed loop that sends nothing before its time.
  std::uint32_t index = 0;  ///< For its transactions. The copies of a stream share it.

  std::uint32_t phase = 0;  ///< It begins when all streams of lower phases have ended,
  Time delay = 0;           ///< and no sooner than this.
  Time ramp = 0;            ///< From its beginning, as are the source's times.
  Time duration = never;    ///< No request arrives from then on.
  bool endless = false;     ///< Only the duration ends it.
};

/// Issues the streams' requests as they arrive and as the queues allow. It reads only one request ahead in
/// each stream, so a backlog takes no memory.
class Host : public sc_core::sc_module {
 public:
  using OnComplete = std::function<void(const Transaction&)>;

  /// `scoreboard` may be null.
  Host(const sc_core::sc_module_name& name, hw::Timeline& timeline, const HostOptions& options,
       std::vector<HostStream> streams, Scoreboard* scoreboard, OnComplete on_complete);

  hw::InitiatorSocket<ftl::Request>& socket() { return sender_.socket; }

  /// Issues a request at once, on the first stream, whose source must have ended. Keep to the depth.
  void submit(const Access& access, std::uint32_t placement = 0);
  /// Called as each request goes to the drive, in the order in which they take effect.
  void on_send(OnComplete action) { on_send_ = std::move(action); }

  /// Called once every stream has ended and its requests have completed.
  void on_end(std::function<void()> action) { on_end_ = std::move(action); }

  /// With HostOptions::least_erases, streams outlast their durations until this is called.
  void end_overtime() { earliest_end_ = std::min(earliest_end_, timeline_.now()); }
  /// Issues no more requests.
  void stop() { depth_ = 0; }

  std::uint64_t in_flight() const { return in_flight_; }
  /// Transactions in flight. Any left after a finished run have leaked.
  std::size_t outstanding() const { return sender_.outstanding(); }
  /// The share of the workload issued, or a negative number if that is unknown.
  double progress() const;

  /// The kernel would turn a source's exception into a report of its own, so the host pauses the simulation
  /// instead and keeps the exception for this call.
  void rethrow_source_error() const;

 private:
  struct Queue : HostStream {
    explicit Queue(HostStream stream) : HostStream(std::move(stream)), free_since(timed ? 0 : depth) {}

    /// When its next request may go.
    Time due() const {
      return in_flight < depth && in_flight <= next.behind ? std::max(next.time, resumed) : never;
    }
    /// When its next request arrived, which must be due.
    Time arrival() const { return timed ? next.time : std::max({next.time, free_since[taken], resumed}); }

    Access next{ftl::RequestOp::read, never};  // Its time is `never` before the beginning and after the end.
    Time begin = 0;
    Time resumed = 0;  // When the last wait behind other requests ended.
    std::uint32_t in_flight = 0;
    // Of a closed loop: a ring of the times at which its free places came free.
    std::vector<Time> free_since;
    std::uint32_t taken = 0, freed = 0;
    // The latest completion, and how many there were at that instant.
    Time last_end = 0;
    std::uint64_t ends_at_once = 0;
  };

  Time duration_of(const Queue& queue) const { return std::max(queue.duration, earliest_end_ - queue.begin); }
  void begin_phases();
  void look_for_end();
  void admit();
  /// When a request may next be issued.
  Time next_due() const;
  /// Call after a change to a queue's due().
  void refile(const Queue& queue) { dues_.set(&queue - queues_.data(), queue.due()); }
  /// Some queue must be due.
  Queue& arbitrate(Time now);
  Transaction& fresh_transaction();
  void issue(Queue& queue);
  void read_ahead(Queue& queue);
  void refuse_workload(std::exception_ptr error);
  void check_that_time_passes(Queue& queue, Time now);
  /// Call when the requests that the next one waits behind have completed.
  void resume(Queue& queue);
  void send(Transaction& transaction);
  void send_ranges(Transaction& whole);
  void on_response(ftl::Request& request, bool accepted);
  void finish_range(Transaction& range);
  void respond(Transaction& transaction);
  void complete(Transaction& transaction);

  hw::Timeline& timeline_;
  std::uint32_t depth_;
  Time earliest_end_;
  Scoreboard* scoreboard_;
  OnComplete on_complete_, on_send_;
  std::function<void()> on_end_;
  hw::Sender<ftl::Request> sender_;
  std::optional<Link> link_;
  hw::Alarm alarm_;

  std::vector<Queue> queues_;
  Ranking dues_;
  std::size_t turn_ = 0;
  std::set<std::uint32_t> phases_to_come_;
  std::uint32_t grants_ = 0;  // To the queue whose turn it is.
  std::uint32_t in_flight_ = 0;
  std::uint64_t sent_ = 0;
  Pool<Transaction> transactions_;
  std::exception_ptr source_error_;
};

}  // namespace nandscope::tb
