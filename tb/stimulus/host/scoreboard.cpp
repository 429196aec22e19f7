#include "tb/stimulus/host/scoreboard.h"

#include <fmt/core.h>

namespace nandscope::tb {
namespace {

constexpr std::size_t mismatches_described = 5;

// One wrong, missing or misplaced tag changes the digest.
constexpr std::uint64_t digest(std::uint64_t so_far, hw::Tag tag) {
  return (so_far + tag + 1) * 0x9e3779b97f4a7c15;
}

}  // namespace

Scoreboard::Scoreboard(const hw::Config& hardware, const ftl::Config& config)
    : unit_size_(ftl::unit_size(hardware.geometry, config)),
      units_per_entry_(ftl::mapping_unit(hardware.geometry, config) / unit_size_),
      by_unit_size_(unit_size_),
      changes_(ftl::capacity(hardware, config) / unit_size_) {}

void Scoreboard::sent(Transaction& transaction) {
  changes_.prefetch(by_unit_size_.divide(transaction.next_offset).quotient);
  transaction.expected = 0;
  if (transaction.bytes == 0 || transaction.op == ftl::RequestOp::flush) return;
  const std::uint64_t end = transaction.offset + transaction.bytes;
  const std::uint64_t last = by_unit_size_.divide(end - 1).quotient;
  if (last >= changes_.size()) return;  // The drive refuses it.

  if (transaction.op == ftl::RequestOp::trim) {
    const auto [first, after] = trimmed(transaction);
    for (std::uint64_t number = first; (number = changes_.next_set(number, after)) < after; ++number)
      changes_.set(number, 0);
    ever_trimmed_.add(first, after);
    return;
  }
  for (std::uint64_t number = by_unit_size_.divide(transaction.offset).quotient; number <= last; ++number) {
    const ftl::Lpn unit{number};
    if (transaction.op == ftl::RequestOp::read) {
      transaction.expected = digest(transaction.expected, tag(unit));
      continue;
    }
    const bool whole = number * unit_size_ >= transaction.offset && (number + 1) * unit_size_ <= end;
    store(unit, ftl::Edit::of_write(transaction.id, unit, whole).applied_to(whole ? 0 : tag(unit)));
  }
}

void Scoreboard::check(const Transaction& read) {
  if (read.failed) return;
  // A scattered read counts once, with its last range.
  reads_verified_ += !read.whole || (read.whole->ranges_in_flight == 1 && !read.whole->failed);
  std::uint64_t returned = 0;
  for (const hw::Tag tag : read.tags) returned = digest(returned, tag);
  if (returned == read.expected || ++mismatches_ > mismatches_described) return;
  first_mismatches_.push_back(fmt::format(
      "data mismatch at {} us: request {}{} read {} bytes at offset {} and did not get what was last written",
      in_us(read.end), read.id, read.line ? fmt::format(" (line {})", read.line) : "", read.bytes,
      read.offset));
}

}  // namespace nandscope::tb
