#include "hw/base/sparse_table.h"

#include <gtest/gtest.h>

#include <vector>

#include "hw/base/random.h"

namespace nandscope {
namespace {

TEST(SparseTable, BehavesAsAnArrayOfZerosUntilItIsFull) {
  Random random(1);
  for (const std::size_t size : {1, 16, 17, 256, 257, 1000}) {
    SparseTable<std::uint64_t> table(size, size / 100);
    std::vector<std::uint64_t> plain(size);
    for (std::size_t step = 0; step < 10 * size; ++step) {
      const std::size_t written = random.below(size), read = random.below(size);
      table.set(written, plain[written] = random.next());
      ASSERT_EQ(table[read], plain[read]) << read << " of " << size;
    }
  }
}

}  // namespace
}  // namespace nandscope
