#pragma once

#include <string>
#include <vector>

#include "hw/base/sparse_table.h"
#include "tb/host/transaction.h"

namespace nandscope::tb {

/// Knows what every logical page must hold, and checks each read against it.
class Scoreboard {
 public:
  Scoreboard(std::uint64_t capacity, std::uint32_t page_size);

  /// Hides the cache miss of a request that is about to be sent.
  void prefetch(std::uint64_t offset) const {
    if (const std::uint64_t page = page_of(offset); page < changes_.size()) changes_.prefetch(page);
  }
  /// Call in the order in which the drive gets the requests.
  void sent(Transaction& transaction);
  void check(const Transaction& read);
  /// What a read sent now must return.
  hw::Tag tag(ftl::Lpn page) const { return changes_[page] ^ ftl::initial_tag(page); }

  std::uint64_t reads_verified() const { return reads_verified_; }
  std::uint64_t mismatches() const { return mismatches_; }
  /// A sentence on each of the first few.
  const std::vector<std::string>& first_mismatches() const { return first_mismatches_; }

 private:
  std::uint64_t page_of(std::uint64_t offset) const {
    return page_shift_ ? offset >> page_shift_ : offset / page_size_;
  }
  void store(ftl::Lpn page, hw::Tag tag) { changes_.set(page, tag ^ ftl::initial_tag(page)); }

  std::uint32_t page_size_;
  std::uint32_t page_shift_;  // 0 unless the page size is a power of two.
  /// Each page's tag XOR its initial tag, so that untouched pages cost nothing.
  SparseTable<hw::Tag> changes_;
  std::uint64_t reads_verified_ = 0;
  std::uint64_t mismatches_ = 0;
  std::vector<std::string> first_mismatches_;
};

}  // namespace nandscope::tb
