#include "tb/host/scoreboard.h"

#include <fmt/core.h>

namespace nandscope::tb {
namespace {

constexpr std::size_t mismatches_described = 5;

// One wrong, missing or misplaced tag changes the digest.
constexpr std::uint64_t digest(std::uint64_t so_far, hw::Tag tag) {
  return (so_far + tag + 1) * 0x9e3779b97f4a7c15;
}

}  // namespace

Scoreboard::Scoreboard(std::uint64_t capacity, std::uint32_t page_size)
    : page_size_(page_size),
      page_shift_(page_size & (page_size - 1) ? 0 : __builtin_ctz(page_size)),
      changes_(capacity / page_size) {}

void Scoreboard::sent(Transaction& transaction) {
  transaction.expected = 0;
  if (transaction.bytes == 0 || transaction.op == ftl::RequestOp::flush) return;
  const std::uint64_t end = transaction.offset + transaction.bytes;
  const std::uint64_t last = page_of(end - 1);
  if (last >= changes_.size()) return;  // The drive refuses it.

  for (std::uint64_t number = page_of(transaction.offset); number <= last; ++number) {
    const ftl::Lpn page{number};
    if (transaction.op == ftl::RequestOp::read) {
      transaction.expected = digest(transaction.expected, tag(page));
      continue;
    }
    const bool whole = number * page_size_ >= transaction.offset && (number + 1) * page_size_ <= end;
    if (transaction.op == ftl::RequestOp::write) {
      store(page, ftl::Edit::of_write(transaction.id, page, whole).applied_to(whole ? 0 : tag(page)));
    } else if (whole) {
      store(page, ftl::zeros_tag);
    }
  }
}

void Scoreboard::check(const Transaction& read) {
  std::uint64_t returned = 0;
  for (const hw::Tag tag : read.tags) returned = digest(returned, tag);
  reads_verified_ += !read.whole || read.id == read.whole->id;  // A scattered read counts once.
  if (returned == read.expected || ++mismatches_ > mismatches_described) return;
  first_mismatches_.push_back(fmt::format(
      "data mismatch at {} us: request {}{} read {} bytes at offset {} and did not get what was last written",
      in_us(read.end), read.id, read.line ? fmt::format(" (line {})", read.line) : "", read.bytes,
      read.offset));
}

}  // namespace nandscope::tb
