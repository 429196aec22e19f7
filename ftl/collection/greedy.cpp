#include "ftl/collection/victim_policy.h"

namespace nandscope::ftl {
namespace {

/// The fewest valid pages, and among equals the oldest. Each node of a tree holds the best rank under it.
class Greedy : public VictimPolicy {
 public:
  explicit Greedy(const Setup& setup) : leaves_(setup.geometry.blocks), tree_(2 * leaves_, absent) {}

  void add(const Candidate& candidate) override { update(candidate); }

  void update(const Candidate& candidate) override {
    const std::uint64_t rank = std::uint64_t{candidate.valid} << clock_bits | candidate.filled_at;
    for (std::size_t node = leaves_ + candidate.block; node && rank < tree_[node]; node /= 2)
      tree_[node] = rank;
  }

  void remove(const Candidate& candidate) override {
    std::size_t node = leaves_ + candidate.block;
    for (tree_[node] = absent; node > 1; node /= 2) tree_[node / 2] = std::min(tree_[node], tree_[node ^ 1]);
  }

  std::uint32_t choose(std::uint64_t /*clock*/) override {
    std::size_t node = 1;
    while (node < leaves_) node = 2 * node + (tree_[2 * node] != tree_[node]);
    return static_cast<std::uint32_t>(node - leaves_);
  }

 private:
  static constexpr int clock_bits = 40;
  static constexpr std::uint64_t absent = ~std::uint64_t{0};

  std::size_t leaves_;
  std::vector<std::uint64_t> tree_;
};

}  // namespace

std::unique_ptr<VictimPolicy> make_greedy(const Setup& setup) { return std::make_unique<Greedy>(setup); }

}  // namespace nandscope::ftl
