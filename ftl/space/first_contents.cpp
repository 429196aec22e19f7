#include "ftl/space/first_contents.h"

#include "hw/base/require.h"

namespace nandscope::ftl {

FirstContents::FirstContents(const Setup& setup, const std::function<PlaneId(Lpn page)>& home_of,
                             const PolicyRow<VictimPolicy>& victim_policy)
    : setup_(setup),
      units_(setup.prefill_units ? setup.prefill_units + setup.logical_units - setup.host_units : 0),
      key_(scramble(setup.config.seed)),
      by_data_units_(setup.data_units),
      by_group_size_(setup.group_size()),
      turns_(setup.planes) {
  std::vector<std::uint32_t> taken(setup.groups);
  for (std::uint32_t page = 0; page < setup.planes; ++page) {
    // With nothing to fill, a plane may be home to any pages.
    const PlaneId plane = units_ || setup.superblocks ? home_of(Lpn{page}) : PlaneId{page};
    require(plane < setup.planes && taken[setup.group_of(plane)] < setup.group_size(),
            "ftl.allocation = \"{}\" must give each of the first {} pages another plane as its home",
            setup.config.allocation, setup.planes);
    const GroupId group = setup.group_of(plane);
    turns_[group * setup.group_size() + taken[group]] = page;
    round_.push_back({group, taken[group]++});
  }

  const std::vector<std::uint64_t> counts = units_by_group();
  std::optional<SteadyState> steady;
  if (setup.config.precondition && units_)
    steady.emplace(setup, victim_policy, *std::max_element(counts.begin(), counts.end()));
  for (const std::uint64_t count : counts) {
    const std::uint32_t moment = steady ? layouts_.size() % SteadyState::moments : 0;
    const auto [found, is_new] = by_moment_and_units_.try_emplace({moment, count});
    if (is_new && count) found->second = steady ? steady->layout(moment, count) : filled_layout(count);
    layouts_.push_back(&found->second);
  }
}

std::vector<std::uint64_t> FirstContents::units_by_group() const {
  const std::uint64_t per_page = setup_.units_per_page, per_round = per_page * setup_.planes;
  std::vector<std::uint64_t> counts(setup_.groups);
  std::uint64_t rest = units_ % per_round;
  for (const Turn& turn : round_) {
    const std::uint64_t extra = std::min(rest, per_page);
    counts[turn.group] += units_ / per_round * per_page + extra;
    rest -= extra;
  }
  return counts;
}

Layout FirstContents::filled_layout(std::uint64_t units) const {
  const std::uint32_t size = setup_.data_units;
  const auto full = static_cast<std::uint32_t>(units / size);
  Layout layout;
  while (layout.blocks() < full) {
    const std::uint32_t blocks = std::min(divide_up(full, Layout::max_cohorts), full - layout.blocks());
    layout.append({blocks, setup_.block_units, std::uint64_t{blocks} * size, layout.units() + size});
  }
  if (units % size) layout.append({1, setup_.block_units, units % size, units});
  layout.clock = units;
  return layout;
}

FirstContents::Home FirstContents::home(std::uint64_t unit) const {
  const auto [page, in_page] = setup_.by_units_per_page.divide(unit);
  const auto [rounds, position] = setup_.by_planes.divide(page);
  const Turn& turn = round_[position];
  return {turn.group, (rounds * setup_.group_size() + turn.number) * setup_.units_per_page + in_page};
}

std::uint64_t FirstContents::unit_at(const Home& home) const {
  const auto [page, in_page] = setup_.by_units_per_page.divide(home.index);
  const auto [rounds, number] = by_group_size_.divide(page);
  const std::uint32_t position = turns_[home.group * setup_.group_size() + number];
  return (rounds * setup_.planes + position) * setup_.units_per_page + in_page;
}

BlockPlace FirstContents::block_of(Lpn lpn) const {
  const auto [group, index] = home(unit_of(lpn));
  if (!setup_.config.precondition) return setup_.block_at(group, by_data_units_.divide(index).quotient);
  const std::uint64_t rank = ranks(group).forward(index);
  return setup_.block_at(group, layout(group).with_rank(rank).block_of(rank));
}

Ppn FirstContents::locate(Lpn lpn) const {
  const auto [group, index] = home(unit_of(lpn));
  if (!setup_.config.precondition) {
    const auto [block, number] = by_data_units_.divide(index);
    return setup_.ppn(setup_.block_id(group, static_cast<std::uint32_t>(block)),
                      setup_.offset_of_data(number));
  }
  const std::uint64_t rank = ranks(group).forward(index);
  const Layout::Cohort& cohort = layout(group).with_rank(rank);
  const std::uint32_t block = cohort.block_of(rank);
  const BlockId id = setup_.block_id(group, block);
  return setup_.ppn(id, offsets(id, cohort.written).forward(rank - cohort.rank_of(block)));
}

std::optional<Lpn> FirstContents::owner(GroupId group, std::uint32_t block, std::uint32_t offset) const {
  std::uint64_t index = 0;
  if (!setup_.config.precondition) {
    const std::uint32_t number = setup_.data_at(offset);
    if (number == setup_.data_units) return std::nullopt;
    index = std::uint64_t{block} * setup_.data_units + number;
  } else {
    const Layout::Cohort& cohort = layout(group).with_block(block);
    const std::uint64_t rank =
        cohort.rank_of(block) + offsets(setup_.block_id(group, block), cohort.written).backward(offset);
    if (rank >= cohort.rank_of(block + 1)) return std::nullopt;
    index = ranks(group).backward(rank);
  }
  if (index >= layout(group).units()) return std::nullopt;
  const std::uint64_t unit = unit_at({group, index});
  return Lpn{unit < setup_.prefill_units ? unit : unit - setup_.prefill_units + setup_.host_units};
}

}  // namespace nandscope::ftl
