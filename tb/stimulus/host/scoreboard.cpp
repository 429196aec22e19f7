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

void Scoreboard::on_start(ftl::Submission& request) {
  changes_.prefetch(by_unit_size_.divide(request.next_offset).quotient);
  request.expected = 0;
  if (request.bytes == 0 || request.op == ftl::RequestOp::flush) return;
  const std::uint64_t end = request.offset + request.bytes;
  const std::uint64_t last = by_unit_size_.divide(end - 1).quotient;
  if (last >= changes_.size()) return;  // The drive refuses it.

  if (request.op == ftl::RequestOp::trim) {
    const auto [first, after] = trimmed(request);
    for (std::uint64_t number = first; (number = changes_.next_set(number, after)) < after; ++number)
      changes_.set(number, 0);
    ever_trimmed_.add(first, after);
    return;
  }
  for (std::uint64_t number = by_unit_size_.divide(request.offset).quotient; number <= last; ++number) {
    const ftl::Lpn unit{number};
    if (request.op == ftl::RequestOp::read) {
      request.expected = digest(request.expected, tag(unit));
      continue;
    }
    const bool whole = number * unit_size_ >= request.offset && (number + 1) * unit_size_ <= end;
    store(unit, ftl::Edit::of_write(request.id, unit, whole).applied_to(whole ? 0 : tag(unit)));
  }
}

void Scoreboard::on_finish(const ftl::Submission& read, Time now) {
  if (read.op != ftl::RequestOp::read || read.status != ftl::Status::success) return;
  // A scattered read counts once, with its last range.
  reads_verified_ +=
      !read.whole || (read.whole->ranges_left == 1 && read.whole->status == ftl::Status::success);
  std::uint64_t returned = 0;
  for (const hw::Tag tag : read.tags) returned = digest(returned, tag);
  if (returned == read.expected || ++mismatches_ > mismatches_described) return;
  const std::uint64_t line = static_cast<const Transaction&>(read.whole ? *read.whole : read).line;
  first_mismatches_.push_back(fmt::format(
      "data mismatch at {} us: request {}{} read {} bytes at offset {} and did not get what was last written",
      in_us(now), read.id, line ? fmt::format(" (line {})", line) : "", read.bytes, read.offset));
}

}  // namespace nandscope::tb
