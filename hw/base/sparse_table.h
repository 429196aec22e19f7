#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "hw/base/prefetch.h"
#include "hw/base/zeroed_table.h"

namespace nandscope {

/// A fixed array of zeros for scattered indices. A lone item takes two cache lines here, where in a
/// ZeroedTable it takes a page of memory; a full table takes a fifteenth more at most.
template <class T>
class SparseTable {
 public:
  static constexpr std::size_t usual_flat = 1 << 22;

  /// The first `flat` items lie in a plain array, which is quicker: most workloads stay at low addresses, and
  /// scattering wastes no more than that array.
  explicit SparseTable(std::size_t size, std::size_t flat = usual_flat)
      : size_(size),
        flat_(std::min(size, flat)),
        root_(size / fan / fan + 1),
        branches_(fan * (root_.size() + 1)),
        leaves_(fan * (size / fan + 2)) {
    if (flat_.size() <= usual_flat) flat_.prefer_huge_pages();
  }

  std::size_t size() const { return size_; }

  const T& operator[](std::size_t index) const {
    if (index < flat_.size()) return flat_[index];
    return leaves_[item(branches_[item(root_[index / fan / fan], index / fan)], index)];
  }

  void prefetch(std::size_t index) const { nandscope::prefetch(&(*this)[index]); }

  void set(std::size_t index, T value) { (index < flat_.size() ? flat_[index] : grow_to(index)) = value; }

 private:
  /// Nodes are numbered as they are needed. Node 0 stays all zeros and stands for every missing one.
  using Node = std::uint32_t;
  static constexpr std::size_t fan = 16;

  static std::size_t item(Node node, std::size_t index) { return node * fan + index % fan; }
  static Node next(Node& used) {
    if (used == std::numeric_limits<Node>::max()) throw std::bad_alloc();
    return ++used;
  }

  T& grow_to(std::size_t index) {
    Node& branch = root_[index / fan / fan];
    if (!branch) branch = next(branches_used_);
    Node& leaf = branches_[item(branch, index / fan)];
    if (!leaf) leaf = next(leaves_used_);
    return leaves_[item(leaf, index)];
  }

  std::size_t size_;
  ZeroedTable<T> flat_;
  ZeroedTable<Node> root_, branches_;
  ZeroedTable<T> leaves_;
  Node branches_used_ = 0, leaves_used_ = 0;
};

}  // namespace nandscope
