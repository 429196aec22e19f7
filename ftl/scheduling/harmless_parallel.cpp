#include "ftl/scheduling/partners.h"
#include "ftl/scheduling/scheduler.h"

namespace nandscope::ftl {
namespace {

/// MBM's read strategy. A partner's burst holds the die, so a read joins the oldest only if that leaves no
/// earlier request waiting.
class HarmlessParallel : public Scheduler {
 public:
  void choose(Operation& next) override {
    Job* first = next.oldest_job();
    if (!first) return;
    if (first->op != hw::Op::read) return next.add_with_partners(*first);
    next.add(*first);
    while (add_partner(next, *first)) continue;
  }

 private:
  static bool add_partner(Operation& next, const Job& lead) {
    const Job* oldest = next.oldest_job();
    for (std::uint32_t plane = 0; oldest && plane < next.planes(); ++plane) {
      Job* partner = find_partner(next, lead, plane);
      if (partner && partner->request <= oldest->request && next.add(*partner)) return true;
    }
    return false;
  }
};

}  // namespace

std::unique_ptr<Scheduler> make_harmless_parallel(const Setup& /*setup*/) {
  return std::make_unique<HarmlessParallel>();
}

}  // namespace nandscope::ftl
