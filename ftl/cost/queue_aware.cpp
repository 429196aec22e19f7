#include "ftl/cost/cost_policy.h"

namespace nandscope::ftl {
namespace {

/// Li et al.: a write hurries if it holds up other work, and otherwise takes its time for later reads' sake.
class QueueAware : public CostPolicy {
 public:
  hw::IsppStep step(const Job& /*program*/, bool contended) override {
    return contended ? hw::IsppStep::coarse : hw::IsppStep::fine;
  }
};

}  // namespace

std::unique_ptr<CostPolicy> make_queue_aware(const Setup& setup) {
  require_steps(setup, "ftl.cost = \"queue-aware\"");
  return std::make_unique<QueueAware>();
}

}  // namespace nandscope::ftl
