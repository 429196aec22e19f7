#include "ftl/scheduling/partners.h"
#include "ftl/scheduling/scheduler.h"

namespace nandscope::ftl {
namespace {

/// TBM: the oldest job takes every partner that it can find, even one that delays earlier requests.
class AlwaysParallel : public Scheduler {
 public:
  void choose(Operation& next) override {
    if (Job* first = next.oldest_job()) add_widely(next, *first);
  }
};

}  // namespace

std::unique_ptr<Scheduler> make_always_parallel(const Setup& setup) {
  setup.require_multiplane("ftl.scheduler = \"tbm\"");
  return std::make_unique<AlwaysParallel>();
}

}  // namespace nandscope::ftl
