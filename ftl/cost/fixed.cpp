#include "ftl/cost/cost_policy.h"

namespace nandscope::ftl {
namespace {

class FixedCost : public CostPolicy {
 public:
  hw::IsppStep step(const Job& /*program*/, bool /*contended*/) override { return hw::IsppStep::medium; }
};

}  // namespace

std::unique_ptr<CostPolicy> make_fixed_cost(const Setup& /*setup*/) { return std::make_unique<FixedCost>(); }

}  // namespace nandscope::ftl
