// What a job's requests are: their kinds, sizes, addresses and rate.
#include <algorithm>
#include <set>

#include "tb/stimulus/job/load.h"
#include "tb/stimulus/job/values.h"

namespace nandscope::tb {
namespace {

/// The index of a part in the values that differ by direction.
namespace direction {
enum : std::uint8_t { read, write, trim };
}

/// size/percent:size/percent. Blank percentages, and those of 0, share what is left in whole percents. The
/// last of the largest takes the rest.
SizeMix split_sizes(const JobValue& value) {
  std::vector<std::uint64_t> sizes, percents;
  std::uint64_t left = 100;
  for (const JobValue& entry : value.split(":")) {
    if (entry.text().empty()) break;
    const std::vector<JobValue> sides = entry.split("/");
    sizes.push_back(sides[0].number(0, 1, GiB));
    percents.push_back(sides.size() > 1 ? sides[1].leading_digits() : 0);
    if (percents.back() > left) value.refuse("the percentages add up to more than 100");
    left -= percents.back();
  }
  if (sizes.empty()) value.refuse("expected sizes and percentages, as in 4k/70:64k/30");
  if (const std::uint64_t blanks = std::count(percents.begin(), percents.end(), 0)) {
    std::replace(percents.begin(), percents.end(), std::uint64_t{0}, left / blanks);
    left %= blanks;
  }
  *std::max_element(percents.rbegin(), percents.rend()) += left;
  SizeMix mix;
  for (std::size_t i = 0; i < sizes.size(); ++i)
    mix.parts.push_back({sizes[i], sizes[i], static_cast<double>(percents[i]) / 100});
  const std::uint64_t least = mix.least();
  for (SizeMix::Part& part : mix.parts) part.most = part.least -= part.least % least;  // As fio rounds them.
  return mix;
}

SizeMix sizes_of(const FioJob& job, std::size_t way) {
  if (const JobValue split = JobValue(job, "bssplit").by_direction(",")[way]; split.is_set())
    return split_sizes(split);
  const JobValue range = JobValue(job, "bsrange").by_direction(",")[way];
  if (!range.is_set()) return JobValue(job, "bs").by_direction()[way].number(4 * KiB, 1, GiB);
  const std::vector<JobValue> ends = range.split("-:/");
  if (ends.size() != 2) range.refuse("expected a range, as in 4k-64k");
  const std::uint64_t from = ends[0].number(0, 1, GiB), to = ends[1].number(0, 1, GiB);
  const auto [least, most] = std::minmax(from, to);
  // A top that is no multiple of the least size takes the draws beyond the last multiple.
  const double at_top = static_cast<double>(most % least) / static_cast<double>(most);
  SizeMix mix;
  mix.parts.push_back({least, most - most % least, 1 - at_top});
  if (at_top > 0) mix.parts.push_back({most, most, at_top});
  return mix;
}

bool same_sizes(const SizeMix& a, const SizeMix& b) {
  return std::equal(a.parts.begin(), a.parts.end(), b.parts.begin(), b.parts.end(),
                    [](const auto& x, const auto& y) {
                      return x.least == y.least && x.most == y.most && x.share == y.share;
                    });
}

/// percent of requests/percent of the span, for each zone.
std::vector<Zone> zones_of(const std::vector<JobValue>& entries) {
  std::vector<Zone> zones;
  std::uint64_t requests = 0, span = 0;
  for (const JobValue& entry : entries) {
    const std::vector<JobValue> sides = entry.split("/");
    if (sides.size() != 2) entry.refuse("expected zones for all directions, as in zoned:60/10:40/90");
    const std::uint64_t share = sides[0].number(0, 0, 100 - requests);
    const std::uint64_t size = sides[1].text().empty() ? 100 - span : sides[1].number(0, 0, 100 - span);
    requests += share;
    span += size;
    zones.push_back({static_cast<double>(size) / 100, static_cast<double>(share) / 100});
  }
  if (requests != 100) entries[0].refuse("the zones' requests must add up to 100");
  return zones;
}

void set_distribution(const FioJob& job, WorkloadOptions& load) {
  const JobValue distribution(job, "random_distribution");
  std::vector<JobValue> parts = distribution.split(":");
  const std::string kind = parts[0].text();
  parts.erase(parts.begin());
  if (kind.empty() || kind == "random") {
    // fio keeps a map, so that it visits each block once.
    const bool repeats = load.align != 0 || JobValue(job, "norandommap").flag();
    load.pattern =
        repeats && JobValue(job, "random_generator").text() != "lfsr" ? Pattern::random : Pattern::shuffled;
  } else if (kind == "zoned" && !parts.empty()) {
    load.pattern = Pattern::zoned;
    load.zones = zones_of(parts);
  } else if (kind == "zipf" && parts.size() <= 1) {
    load.pattern = Pattern::zipf;
    load.skew = parts.empty() ? 1.1 : parts[0].decimal();
  } else if (kind == "pareto" && parts.size() <= 1) {
    load.pattern = Pattern::pareto;
    load.skew = parts.empty() ? 0.2 : parts[0].decimal();
  } else if (kind == "normal" && parts.size() <= 1) {
    load.pattern = Pattern::normal;
    load.skew = parts.empty() ? 0 : parts[0].decimal() / 100;
  } else {
    distribution.refuse(
        "of the distributions, random, zipf:THETA, pareto:H, normal:DEVIATION and zoned:... are modelled");
  }
  if (load.skew > 10 || (load.pattern == Pattern::pareto && (load.skew == 0 || load.skew >= 1)))
    distribution.refuse("the parameter is out of range");
}

/// Sets the mix, and returns the directions that have requests.
std::vector<std::size_t> set_mix(const FioJob& job, const std::string& kind, WorkloadOptions& load) {
  if (kind == "trim") {
    load.trims = 1;
    return {direction::trim};
  }
  if (kind == "rw" || kind == "readwrite") {
    const JobValue mix(job, "rwmixread");
    const std::uint64_t percent = mix.number(50, 0, 100);
    load.reads =
        static_cast<double>(mix.is_set() && mix.name() == "rwmixwrite" ? 100 - percent : percent) / 100;
  } else if (kind == "read" || kind == "write" || kind == "trimwrite") {
    load.trim_first = kind == "trimwrite";
    load.reads = kind == "read" ? 1 : 0;
  } else {
    JobValue(job, "rw").refuse("expected read, write, trim, rw or trimwrite, or one of them after rand");
  }
  if (load.reads == 1) return {direction::read};
  if (load.reads == 0) return {direction::write};
  return {direction::read, direction::write};
}

void set_alignment(const FioJob& job, const std::vector<std::size_t>& ways, WorkloadOptions& load) {
  const JobValue option(job, "ba");
  std::set<std::uint64_t> wanted;
  bool natural = true;
  for (const std::size_t way : ways) {
    const std::uint64_t least = sizes_of(job, way).least();
    const std::uint64_t align = option.by_direction()[way].number(least, 1, GiB);
    wanted.insert(align);
    natural &= align == least;
  }
  if (natural) return;
  if (wanted.size() > 1) option.refuse("one alignment for reads and another for writes is not modelled");
  load.align = *wanted.begin();
}

void set_runs(const FioJob& job, const std::vector<std::size_t>& ways, WorkloadOptions& load) {
  const JobValue option(job, "percentage_random"), sequencer(job, "rw_sequencer");
  const std::uint64_t percent = option.by_direction()[ways.front()].number(100, 0, 100);
  if (percent != option.by_direction()[ways.back()].number(100, 0, 100))
    option.refuse("one share for reads and another for writes is not modelled; give each its own job");
  load.sequential_share = static_cast<double>(100 - percent) / 100;
  if (load.run_length > 1 && sequencer.is_set() && sequencer.text() != "sequential")
    sequencer.refuse("only sequential is modelled");
}

/// fio limits each direction by itself, and fills the time with whichever may go. So the limits set the mix.
void set_rate(const FioJob& job, const std::vector<std::size_t>& ways, WorkloadOptions& load) {
  const JobValue bytes(job, "rate"), iops(job, "rate_iops");
  std::vector<double> rates;
  for (const std::size_t way : ways) {
    constexpr std::uint64_t most = 100'000'000'000;
    const double by_bytes =
        static_cast<double>(bytes.by_direction()[way].number(0, 0, most)) / mean_size(sizes_of(job, way));
    load.rate += rates.emplace_back(
        by_bytes > 0 ? by_bytes : static_cast<double>(iops.by_direction()[way].number(0, 0, most)));
  }
  if (load.rate == 0) return;
  if (std::count(rates.begin(), rates.end(), 0) > 0)
    (bytes.is_set() ? bytes : iops)
        .refuse("a limit on only one direction of a mix is not modelled; give each its own job");
  if (rates.size() > 1) load.reads = rates[0] / load.rate;
  load.paced = true;
  load.arrivals = JobValue(job, "rate_process").text() == "poisson" ? Arrivals::poisson : Arrivals::even;
}

}  // namespace

double mean_size(const SizeMix& mix) {
  double mean = 0;
  for (const auto& [least, most, share] : mix.parts)
    mean += share * static_cast<double>(least + most - most % least) / 2;
  return mean;
}

void set_requests(const FioJob& job, WorkloadOptions& load) {
  const std::vector<JobValue> rw = JobValue(job, "rw").split(":");
  const bool random = rw[0].text().rfind("rand", 0) == 0;
  const std::vector<std::size_t> ways =
      set_mix(job, rw[0].is_set() ? rw[0].text().substr(random ? 4 : 0) : "read", load);
  load.size = sizes_of(job, ways.front());
  if (SizeMix last = sizes_of(job, ways.back()); !same_sizes(last, load.size))
    load.write_size = std::move(last);
  if (load.trim_first && !same_sizes(load.size, sizes_of(job, direction::trim)))
    rw[0].refuse("trims and writes must have the same sizes here");
  if (random) {
    set_alignment(job, ways, load);
    set_distribution(job, load);
    if (rw.size() > 1) load.run_length = rw[1].number(1, 1, UINT32_MAX);
    set_runs(job, ways, load);
  } else {
    load.pattern = ways.size() > 1 ? Pattern::sequential_apart : Pattern::sequential;
    if (rw.size() > 1) load.skip = rw[1].signed_number();
  }
  set_rate(job, ways, load);
}

}  // namespace nandscope::tb
