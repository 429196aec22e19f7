#include "ftl/buffer/read_ahead.h"

#include <algorithm>

#include "ftl/buffer/keys_within.h"

namespace nandscope::ftl {

bool ReadAhead::serve(Job& read) {
  const auto found = units_.find(read.lpn);
  if (found == units_.end()) return false;
  Unit& unit = *found->second;
  ++context_.counters.read_ahead_hits;
  if (read.column + read.bytes == context_.unit_size) {
    unit.listed = false;
    units_.erase(found);
  }
  unit.waiting.push(read);
  answer(unit);
  return true;
}

void ReadAhead::follow(const Request& read) {
  const std::uint64_t end = read.offset + read.bytes;
  const std::uint64_t next = context_.by_unit_size.divide(end).quotient;
  const auto continued = [&read](const Run& run) { return run.next_byte == read.offset; };
  auto* run = std::find_if(runs_.begin(), runs_.end(), continued);
  if (run == runs_.end()) {
    run = std::min_element(runs_.begin(), runs_.end(),
                           [](const Run& a, const Run& b) { return a.last_request < b.last_request; });
    for (std::uint64_t unit = run->first; unit < run->end; ++unit) forget(Lpn{unit});
    *run = {end, next, next, read.id + 1};
    return;
  }
  *run = {end, next, std::max(run->end, next), read.id + 1};

  // Whole pages, and a quarter of the distance at a time, so that planes can share reads.
  const std::uint64_t distance = context_.config.read_ahead / context_.unit_size;
  const std::uint64_t goal = (next + distance) / context_.units_per_page * context_.units_per_page;
  if (goal < run->end + distance / 4) return;
  for (; run->end < std::min(goal, context_.host_units); ++run->end) {
    Unit*& unit = units_[run->end];
    if (unit) continue;
    Job& job = context_.background_job(Task::read, Lpn{run->end}, this);
    job.bytes = context_.unit_size;
    on_their_way_[&job] = unit = &pool_.make();
    fetch_(job);
  }
}

void ReadAhead::forget(Lpn lpn) {
  const auto found = units_.find(lpn);
  if (found == units_.end()) return;
  Unit& unit = *found->second;
  unit.listed = false;
  units_.erase(found);
  answer(unit);
}

void ReadAhead::forget(Lpn first, Lpn end) {
  for (const std::uint64_t unit : keys_within(units_, first, end)) forget(Lpn{unit});
}

void ReadAhead::on_done(Job& job) {
  Unit& unit = *on_their_way_.extract(&job).mapped();
  unit.arrived = true;
  unit.failed = job.failed;
  unit.tag = job.tag;
  context_.jobs.free(job);
  answer(unit);
}

void ReadAhead::answer(Unit& unit) {
  if (!unit.arrived) return;
  while (!unit.waiting.empty()) {
    Job& read = unit.waiting.pop();
    read.tag = unit.tag;
    read.failed = unit.failed;
    read.client->on_done(read);
  }
  if (!unit.listed) pool_.free(unit);
}

}  // namespace nandscope::ftl
