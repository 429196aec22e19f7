#include "hw/base/sparse_table.h"

#include <gtest/gtest.h>

#include <map>
#include <vector>

#include "hw/base/random.h"

namespace nandscope {
namespace {

TEST(SparseTable, BehavesAsAnArrayOfZerosUntilItIsFull) {
  Random random(1);
  for (const std::size_t size : {1, 16, 17, 256, 257, 1000}) {
    SparseTable<std::uint64_t> table(size, size / 10);
    std::vector<std::uint64_t> plain(size);
    for (std::size_t step = 0; step < 10 * size; ++step) {
      const std::size_t written = random.below(size), read = random.below(size);
      table.set(written, plain[written] = random.below(4));
      ASSERT_EQ(table[read], plain[read]) << read << " of " << size;
    }
  }
}

TEST(SparseTable, KeepsScatteredItemsApartAtAnySize) {
  Random random(1);
  for (const int bits : {24, 33, 44}) {
    SparseTable<std::uint64_t> table(std::size_t{1} << bits);
    std::map<std::size_t, std::uint64_t> plain;
    const std::size_t base = random.below(table.size());
    for (int bit = 0; bit < bits; ++bit) {
      const std::size_t index = base ^ std::size_t{1} << bit;
      table.set(index, plain[index] = random.next() >> random.below(64));
    }
    for (const auto& [index, value] : plain) EXPECT_EQ(table[index], value);
    EXPECT_EQ(table[base], 0);
  }
}

TEST(SparseTable, FindsEachItemThatIsSetWithoutVisitingTheRest) {
  Random random(1);
  for (const int bits : {6, 24, 40}) {
    SparseTable<std::uint64_t> table(std::size_t{1} << bits, 64);
    std::map<std::size_t, std::uint64_t> plain;
    for (int item = 0; item < 200; ++item) {
      const std::size_t index = random.below(table.size()) >> random.below(bits);
      table.set(index, plain[index] = random.below(3));
    }
    std::size_t from = 0;
    for (const auto& [index, value] : plain) {
      if (value == 0) continue;
      EXPECT_EQ(table.next_set(from, index), index);
      EXPECT_EQ(table.next_set(from, table.size()), index);
      from = index + 1;
    }
    EXPECT_EQ(table.next_set(from, table.size()), table.size());
  }
}

}  // namespace
}  // namespace nandscope
