#include <set>

#include "ftl/collection/victim_policy.h"

namespace nandscope::ftl {
namespace {

class OldestFirst : public VictimPolicy {
 public:
  void add(const Candidate& candidate) override { by_age_.emplace(candidate.filled_at, candidate.block); }
  void update(const Candidate& /*candidate*/) override {}
  void remove(const Candidate& candidate) override { by_age_.erase({candidate.filled_at, candidate.block}); }
  std::uint32_t choose(std::uint64_t /*clock*/) override { return by_age_.begin()->second; }

 private:
  std::set<std::pair<std::uint64_t, std::uint32_t>> by_age_;
};

}  // namespace

std::unique_ptr<VictimPolicy> make_oldest_first(const Setup& /*setup*/) {
  return std::make_unique<OldestFirst>();
}

}  // namespace nandscope::ftl
