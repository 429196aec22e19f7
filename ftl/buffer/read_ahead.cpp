#include "ftl/buffer/read_ahead.h"

#include <algorithm>

#include "ftl/buffer/keys_within.h"

namespace nandscope::ftl {

void ReadAhead::read(Job& job) {
  const auto found = lines_.find(line_of(job.lpn));
  if (found == lines_.end()) return read_(job);
  Line& line = found->second;
  const auto alike = [&](const Job& run) {
    Fetch* const* const listed = &line[in_line(run.lpn)];
    std::uint32_t units = 1;
    while (units < run.units && !listed[units] == !listed[0]) ++units;
    return units;
  };
  context_.jobs.in_pieces(job, alike, [&](Job& piece) {
    const std::uint32_t first = in_line(piece.lpn), units = piece.units;
    if (!line[first]) return read_(piece);
    for (std::uint32_t unit = 0; unit < units; ++unit) serve({&piece, unit}, line[first + unit]);
  });
  erase_if_empty(found);
}

void ReadAhead::serve(JobUnit read, Fetch*& listed) {
  ++context_.counters.read_ahead_hits;
  const auto [column, bytes] = read.job->extent(read.unit, context_.unit_size);
  const bool arrived = listed->arrived >> in_line(read.job->lpn + read.unit) & 1;
  arrived ? deliver(read, *listed) : listed->waiting.push_back(read);
  if (column + bytes == context_.unit_size) unlist(listed);
}

void ReadAhead::deliver(JobUnit read, const Fetch& fetch) {
  const std::uint32_t index = in_line(read.job->lpn + read.unit);
  read.job->tags[read.unit] = fetch.tags[index];
  read.job->failed = fetch.failed >> index & 1;
  context_.jobs.finish(*read.job, read.unit);
}

void ReadAhead::Fetch::on_done(const Job& job, std::uint32_t unit) {
  const std::uint32_t index = owner->in_line(job.lpn + unit);
  arrived |= 1 << index;
  failed |= job.failed << index;
  tags[index] = job.tags[unit];
  for (JobUnit& read : waiting) {
    if (read.job && read.job->lpn + read.unit == job.lpn + unit)
      owner->deliver(std::exchange(read, {}), *this);
  }
  owner->release(*this);
}

void ReadAhead::follow(const Request& read) {
  const std::uint64_t end = read.offset + read.bytes;
  const std::uint64_t next = context_.by_unit_size.divide(end).quotient;
  const auto continued = [&read](const Sequence& other) { return other.next_byte == read.offset; };
  auto* sequence = std::find_if(sequences_.begin(), sequences_.end(), continued);
  if (sequence == sequences_.end()) {
    sequence = std::min_element(
        sequences_.begin(), sequences_.end(),
        [](const Sequence& a, const Sequence& b) { return a.last_request < b.last_request; });
    forget(sequence->first, sequence->end);
    *sequence = {end, next, next, read.id + 1};
    return;
  }
  *sequence = {end, next, std::max(sequence->end, next), read.id + 1};

  // Whole pages, and a quarter of the distance at a time, so that planes can share reads.
  const std::uint64_t distance = context_.config.read_ahead / context_.unit_size;
  const std::uint64_t goal = (next + distance) / context_.units_per_page * context_.units_per_page;
  if (goal < sequence->end + distance / 4) return;
  for (const std::uint64_t last = std::min(goal, context_.host_units); sequence->end < last;)
    sequence->end = fetch_line(sequence->end, last);
}

std::uint64_t ReadAhead::fetch_line(std::uint64_t first, std::uint64_t end) {
  end = std::min(end, first + context_.rest_of_run(first));
  Line& line = lines_[line_of(first)];
  for (std::uint64_t lpn = first; lpn < end; first = ++lpn) {
    if (line[in_line(lpn)]) continue;
    Fetch& fetch = fetches_.make(this);
    for (; lpn < end && !line[in_line(lpn)]; ++lpn) line[in_line(lpn)] = &fetch;
    const auto units = static_cast<std::uint32_t>(lpn - first);
    fetch.claims = 2 * units;
    Job& job = context_.background_job(Task::read, Lpn{first}, &fetch, units);
    job.bytes = units * context_.unit_size;
    read_(job);
  }
  return end;
}

void ReadAhead::forget(std::uint64_t first, std::uint64_t end) {
  if (lines_.empty() || first >= end) return;
  for (const std::uint64_t number : keys_within(lines_, line_of(first), line_of(end - 1) + 1)) {
    const auto found = lines_.find(number);
    std::uint64_t lpn = number * context_.run_units;
    for (Fetch*& listed : found->second) {
      if (listed && lpn >= first && lpn < end) unlist(listed);
      ++lpn;
    }
    erase_if_empty(found);
  }
}

}  // namespace nandscope::ftl
