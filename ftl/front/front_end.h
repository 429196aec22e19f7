#pragma once

#include <optional>

#include "ftl/front/link.h"
#include "hw/base/ranking.h"
#include "hw/kernel/sender.h"

namespace nandscope::ftl {

/// The drive as a host sees it. As in NVMe, requests wait in the host's submission queues, and the host only
/// rings a doorbell. The front end chooses among the queues, fetches a request whenever it has a place for
/// one, brings it over the link to the FTL, and completes it with a status.
class FrontEnd : public sc_core::sc_module {
 public:
  /// The host's side.
  class Client {
   public:
    /// Hands over the queue's next request, or null to take it back. Either way it must ring() again.
    virtual Submission* fetch(std::uint32_t queue) = 0;
    virtual void complete(Submission& request) = 0;
    /// No request is open, and no doorbell is set.
    virtual void on_idle() {}

   protected:
    ~Client() = default;
  };

  /// Sees requests as the FTL does: on its side of the link, range by range, in the order of their effects.
  class Monitor {
   public:
    virtual void on_start(Submission& request) = 0;
    virtual void on_finish(const Submission& /*request*/, Time /*now*/) {}

   protected:
    ~Monitor() = default;
  };

  FrontEnd(const sc_core::sc_module_name& name, hw::Timeline& timeline, const FrontConfig& config,
           std::uint32_t placements);

  hw::InitiatorSocket<Request>& ftl() { return ftl_.socket; }
  /// Makes a submission queue for each weight. For elaboration, as is attach().
  void connect(Client& client, std::vector<std::uint32_t> weights);
  void attach(Monitor& monitor) { monitors_.push_back(&monitor); }

  /// The doorbell: says from when the queue's next request can be fetched, or `never`.
  void ring(std::uint32_t queue, Time from) {
    doorbells_.set(queue, from);
    if (!calling_client_) set_alarm();
  }
  /// Fetches no more.
  void stop() { places_ = 0; }

  bool idle() const { return open_ == 0 && next_fetch() == never; }
  /// Requests that have been fetched and not completed.
  std::uint32_t open() const { return open_; }
  /// Transactions at the FTL. Any left after a finished run have leaked.
  std::size_t outstanding() const { return ftl_.outstanding(); }

 private:
  Time next_fetch() const { return open_ < places_ ? static_cast<Time>(doorbells_.lowest()) : never; }
  void fetch();
  std::uint32_t arbitrate(Time now);
  void set_alarm();
  void await_doorbells();
  void start(Submission& request);
  void start_ranges(Submission& whole);
  void finish(Submission& request, bool accepted);
  void complete(Submission& request);

  hw::Timeline& timeline_;
  std::uint32_t places_, placements_;
  Arbitration arbitration_;
  hw::Sender<Request> ftl_;
  hw::Alarm alarm_;
  std::optional<Link> link_;  // None if it is free.
  Client* client_ = nullptr;
  bool calling_client_ = false;  // Its doorbells are looked at when the call has returned.
  std::vector<Monitor*> monitors_;

  Ranking doorbells_{0};
  std::vector<std::uint32_t> weights_;
  std::uint32_t turn_ = 0;
  std::uint32_t grants_ = 0;  // To the queue whose turn it is.
  std::uint32_t open_ = 0;
  std::uint64_t started_ = 0;
  Pool<Submission> ranges_;
};

}  // namespace nandscope::ftl
