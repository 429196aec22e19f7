#pragma once

#include "ftl/core/job.h"
#include "ftl/stats.h"
#include "hw/nand/cells.h"

namespace nandscope::ftl {

/// The world outside the FTL. No call may come back into it.
class Port {
 public:
  virtual void send(hw::Command& command) = 0;
  virtual void respond(Request& request) = 0;
  virtual hw::Cells& cells(hw::DieId die) = 0;
  virtual bool bus_idle(std::uint32_t channel) const = 0;

 protected:
  ~Port() = default;
};

/// Holds each job for the same time, as a pipelined ECC engine does.
class DelayLine {
 public:
  explicit DelayLine(Time delay) : delay_(delay) {}

  /// False if there is no delay, and the caller keeps the job.
  bool hold(Job& job, Time now) {
    if (delay_ == 0) return false;
    job.due = now + delay_;
    jobs_.push(job);
    return true;
  }
  Time next_due() const { return jobs_.empty() ? never : jobs_.front()->due; }
  Job& pop() { return jobs_.pop(); }

 private:
  Time delay_;
  JobList jobs_;
};

/// Numbers that wait for attention, each at most once, first come first served.
template <class Id>
class Worklist {
 public:
  explicit Worklist(std::size_t ids) : next_(ids, unlisted) {}

  bool empty() const { return front_ == end; }
  void add(Id id) {
    if (next_[id] != unlisted) return;
    next_[id] = end;
    (empty() ? front_ : next_[back_]) = id;
    back_ = id;
  }
  Id pop() {
    const Id id{front_};
    front_ = next_[id];
    next_[id] = unlisted;
    return id;
  }

 private:
  static constexpr std::uint32_t unlisted = ~std::uint32_t{0};
  static constexpr std::uint32_t end = unlisted - 1;

  std::vector<std::uint32_t> next_;
  std::uint32_t front_ = end;
  std::uint32_t back_ = end;
};

/// What all parts of one FTL share.
struct Context : Setup {
  Context(const hw::Config& hardware_config, const Config& ftl_config, Port& outside)
      : Setup(hardware_config, ftl_config), port(outside), encoder(config.t_ecc_encode) {
    reset_counters();
  }

  void reset_counters() {
    counters = {};
    counters.die_writes.resize(geometry.total_dies());
  }

  /// A job that no request waits for.
  Job& background_job(Task task, Lpn lpn, JobClient* client) {
    Job& job = jobs.make(task, lpn, client, newest_request);
    job.background = true;
    return job;
  }

  Port& port;
  Time now = 0;
  std::uint64_t newest_request = 0;
  JobPool jobs;
  DelayLine encoder;
  Counters counters;
};

}  // namespace nandscope::ftl
