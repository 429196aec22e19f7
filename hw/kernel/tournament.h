#pragma once

#include <algorithm>
#include <vector>

#include "hw/base/units.h"

namespace nandscope::hw {

/// Keeps the earliest of many times, without a branch that depends on them. The lower index wins a tie.
class Tournament {
 public:
  /// Returns the index of a new entry, set to `never`.
  std::size_t add() {
    if (size_ == leaves_) {
      const std::vector<Time> old(tree_.begin() + static_cast<std::ptrdiff_t>(leaves_), tree_.end());
      leaves_ *= 2;
      tree_.assign(2 * leaves_, never);
      for (std::size_t index = 0; index < size_; ++index) set(index, old[index]);
    }
    return size_++;
  }

  void set(std::size_t index, Time time) {
    Time* tree = tree_.data();
    std::size_t node = leaves_ + index;
    for (tree[node] = time; node > 1; tree[node /= 2] = time) time = std::min(time, tree[node ^ 1]);
  }

  Time earliest() const { return tree_[1]; }

  std::size_t winner() const {
    std::size_t node = 1;
    while (node < leaves_) node = 2 * node + (tree_[2 * node] != tree_[1]);
    return node - leaves_;
  }

 private:
  std::size_t size_ = 0;
  std::size_t leaves_ = 1;
  std::vector<Time> tree_{never, never};  // Node n is the minimum of nodes 2n and 2n + 1.
};

}  // namespace nandscope::hw
