// All of nandscope's command line, with one more policy for garbage collection:
//   own_policy run --config busy --set ftl.gc=mine
#include <systemc>

#include <algorithm>

#include "ftl/collection/victim_policy.h"
#include "tb/cli/program.h"

using namespace nandscope;

/// Greedy, but each past erase counts as one more valid page, which spares worn blocks.
class SpareTheWorn : public ftl::ListedCandidates {
 public:
  using ListedCandidates::ListedCandidates;

  std::uint32_t choose(std::uint64_t /*clock*/) override {
    const auto cheaper = [](const ftl::Candidate& a, const ftl::Candidate& b) {
      return a.valid + a.erases < b.valid + b.erases;
    };
    return std::min_element(candidates().begin(), candidates().end(), cheaper)->block;
  }
};

int sc_main(int argc, char** argv) {
  ftl::Policies policies;
  policies.gc.push_back({"mine", "The block with the fewest valid pages plus erases",
                         [](const ftl::Setup& setup) { return std::make_unique<SpareTheWorn>(setup); }});
  return tb::run_program(argc, argv, policies);
}
