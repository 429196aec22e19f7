#pragma once

#include "ftl/buffer/write_buffer.h"
#include "ftl/collection/collector.h"
#include "ftl/cost/regulator.h"

namespace nandscope::ftl {

/// The whole translation layer, as plain C++. It splits requests into page jobs and steers each job through
/// the parts. It has no clock: its owner says what time it is, and calls run() again by next_due().
class Ftl final : JobClient {
 public:
  /// A request waits to start while earlier ones have this many pages unfinished, which bounds the memory.
  static constexpr std::uint64_t max_open_pages = 1 << 20;

  /// The configurations must be valid.
  Ftl(const hw::Config& hardware, const Config& config, const Policies& policies, Port& port);

  const Setup& setup() const { return context_; }
  bool watches_buses() { return binder_.allocator().dynamic(); }

  /// Keeps a request for run(). False if it reaches past the capacity. It may be called from Port::respond().
  bool accept(Request& request, Time now);
  void prefetch(std::uint64_t offset) const {
    const Lpn lpn{context_.by_page_size.divide(offset).quotient};
    if (lpn < context_.host_pages) map_.prefetch(lpn);
  }
  /// Does all that is due.
  void run(Time now);
  /// Takes a command back from its controller, and sends the die's next.
  void complete(hw::Command& command, Time now);
  void on_bus_idle(Time now);
  Time next_due() const {
    if (!has_timers_) return next_start();
    return std::min(
        {next_start(), decoder_.next_due(), context_.encoder.next_due(), idle_from_, rewrite_from_});
  }

  Stats stats() const;
  void reset_stats();
  std::vector<std::string> waits() const;
  void swap_mapping(Lpn a, Lpn b);

 private:
  Time next_start() const {
    if (!first_arrival_ || open_pages_ >= max_open_pages) return never;
    return std::max(first_arrival_->due, context_.now);
  }
  void finish_coding();
  void use_idle_time();
  void start(Request& request);
  void start_pages(Request& request);
  void start_trim(Request& request);
  Job& make_job(Request& request, Task task, Lpn lpn);
  void on_done(Job& job) override;
  void end_part(Request& request);
  void on_decoded(Job& job);
  void on_programmed(Job& job);
  void retire(const Job& job, std::uint64_t& failures);
  void settle();

  Context context_;
  Space space_;
  PageMap map_;
  Dispatcher dispatcher_;
  Binder binder_;
  PageStore store_;
  Collector collector_;
  std::unique_ptr<WriteBuffer> buffer_;
  std::unique_ptr<Regulator> regulator_;  // Only where the NAND has ISPP steps.
  DelayLine decoder_;
  bool has_timers_;  // Whether anything but a request can fall due.
  Request* first_arrival_ = nullptr;
  Request* last_arrival_ = nullptr;
  Time processor_free_ = 0;
  std::uint64_t open_requests_ = 0;
  std::uint64_t open_pages_ = 0;
  Time idle_from_;
  Time rewrite_from_ = never;
};

}  // namespace nandscope::ftl
