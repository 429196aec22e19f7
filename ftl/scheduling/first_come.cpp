#include "ftl/scheduling/scheduler.h"

namespace nandscope::ftl {
namespace {

class FirstCome : public Scheduler {
 public:
  void choose(Operation& next) override {
    if (Job* first = next.oldest_job()) next.add_with_partners(*first);
  }
};

}  // namespace

std::unique_ptr<Scheduler> make_first_come(const Setup& /*setup*/) { return std::make_unique<FirstCome>(); }

}  // namespace nandscope::ftl
