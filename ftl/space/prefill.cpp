#include "ftl/space/prefill.h"

#include "ftl/space/steady_state.h"

namespace nandscope::ftl {
namespace {

/// The pages first, first + planes, and so on below the end of the prefill, in random order.
std::vector<Lpn> shuffled_pages(const Setup& setup, std::uint64_t first, Random& random) {
  std::vector<Lpn> pages;
  for (std::uint64_t lpn = first; lpn < setup.prefill_pages; lpn += setup.planes) {
    pages.emplace_back(lpn);
    std::swap(pages.back(), pages[random.below(pages.size())]);
  }
  return pages;
}

/// Gives a plane the blocks of the model, with `pages` at random places in them.
void copy_state(const SteadyPlane& model, PlaneId plane, std::vector<Lpn> pages, Space& space, PageMap& map,
                Random& random) {
  const auto write = [&](const SteadyPlane::Block& block, Stream stream, std::uint64_t end) {
    space.set_clock(plane, end - block.written);
    std::uint32_t valid = block.valid;
    for (std::uint32_t left = block.written; left; --left) {
      // The model may have one page more than this plane.
      if (random.below(left) < valid && !pages.empty()) {
        map.place(pages.back(), plane, stream);
        pages.pop_back();
        --valid;
      } else {
        map.place_invalid(plane, stream);
      }
    }
  };
  for (const SteadyPlane::Block& block : model.full_blocks()) write(block, Stream::host, block.filled_at);
  write(model.open_block(false), Stream::host, model.clock());
  write(model.open_block(true), Stream::collection, model.clock());
}

}  // namespace

void prefill(const Setup& setup, Space& space, PageMap& map, Binder& binder,
             const PolicyRow<VictimPolicy>& victim_policy) {
  std::vector<PlaneId> homes;
  for (std::uint64_t lpn = 0; lpn < std::min<std::uint64_t>(setup.planes, setup.prefill_pages); ++lpn) {
    homes.push_back(binder.allocator().home(Lpn{lpn}));
    binder.add_tenants(homes.back(), divide_up<std::uint64_t>(setup.prefill_pages - lpn, setup.planes));
  }
  if (homes.empty()) return;

  if (!setup.config.precondition) {
    for (std::uint64_t lpn = 0; lpn < setup.prefill_pages; ++lpn) {
      map.place(Lpn{lpn}, homes[setup.by_planes.divide(lpn).remainder]);
    }
    if (setup.prefill_pages < setup.logical_pages) return;
    for (const PlaneId plane : homes) space.close(plane, Stream::placed);  // No page is left to place.
    return;
  }

  // The planes are alike, so one model serves all. It runs on between them, so that they are not in step.
  SteadyPlane model(setup, victim_policy.make(setup),
                    divide_up<std::uint64_t>(setup.prefill_pages, setup.planes));
  Random random(setup.config.seed, 2);
  for (std::size_t first = 0; first < homes.size(); ++first) {
    copy_state(model, homes[first], shuffled_pages(setup, first, random), space, map, random);
    model.run(setup.geometry.pages + random.below(setup.geometry.pages));
  }
}

std::uint64_t prefill_bytes(const Setup& setup) {
  const std::uint64_t physical =
      setup.config.precondition ? setup.geometry.total_pages() : setup.prefill_pages;
  const std::uint64_t entry = PageMap::entry_bytes(setup);
  return setup.prefill_pages * entry + physical * (entry + sizeof(hw::Tag)) +
         physical / setup.geometry.pages * sizeof(Block);
}

}  // namespace nandscope::ftl
