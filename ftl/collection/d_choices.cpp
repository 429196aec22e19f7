#include "ftl/collection/victim_policy.h"
#include "hw/base/random.h"

namespace nandscope::ftl {
namespace {

/// The fewest valid pages among d blocks drawn at random (Van Houdt, 2013).
class DChoices : public ListedCandidates {
 public:
  explicit DChoices(const Setup& setup)
      : ListedCandidates(setup), draws_(setup.config.gc_choices), random_(setup.config.seed) {}

  std::uint32_t choose(std::uint64_t /*clock*/) override {
    const Candidate* best = &draw();
    for (std::uint32_t drawn = 1; drawn < draws_; ++drawn) {
      const Candidate& rival = draw();
      if (rival.valid < best->valid) best = &rival;
    }
    return best->block;
  }

 private:
  const Candidate& draw() { return candidates()[random_.below(candidates().size())]; }

  std::uint32_t draws_;
  Random random_;
};

}  // namespace

std::unique_ptr<VictimPolicy> make_d_choices(const Setup& setup) { return std::make_unique<DChoices>(setup); }

}  // namespace nandscope::ftl
