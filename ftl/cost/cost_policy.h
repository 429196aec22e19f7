#pragma once

#include "ftl/core/job.h"
#include "ftl/stats.h"

namespace nandscope::ftl {

/// Chooses the ISPP step of each program. A coarse one is a low-cost write that makes every later read of the
/// page a high-cost one, and a fine one the reverse. It is consulted only with `nand.ispp.enabled`.
class CostPolicy {
 public:
  virtual ~CostPolicy() = default;

  /// The step for one of the host's pages, as its program goes to the controller. Collection's moves and
  /// rewrites are asked about too. `contended` says that other work waits for the die.
  virtual hw::IsppStep step(const Job& program, bool contended) = 0;

  /// The host reads or writes a page.
  virtual void on_access(Lpn /*lpn*/, bool /*writes*/) {}
  /// Whether a page is worth programming again. It is asked after each read, and once more in idle time.
  virtual bool wants_rewrite(Lpn /*lpn*/) const { return false; }

  /// For a policy that sorts pages into classes.
  virtual Identification identification() const { return {}; }
  virtual void reset_stats() {}
};

/// Throws an InputError unless the hardware lets `setting` choose each page's step.
void require_steps(const Setup& setup, const std::string& setting);

std::unique_ptr<CostPolicy> make_fixed_cost(const Setup& setup);
std::unique_ptr<CostPolicy> make_queue_aware(const Setup& setup);
std::unique_ptr<CostPolicy> make_agcr(const Setup& setup);

}  // namespace nandscope::ftl
