#include "ftl/allocation/allocator.h"

namespace nandscope::ftl {
namespace {

class StaticOrder : public Allocator {
 public:
  StaticOrder(const Setup& setup, std::string_view order)
      : by_planes_(setup.by_planes), stripe_(stripe(setup, order)) {}

  PlaneId home(Lpn lpn) final { return stripe_[by_planes_.divide(lpn).remainder]; }
  PlaneId choose(const Job& write, const DriveView& /*drive*/) override { return home(write.lpn); }

 private:
  Divisor by_planes_;
  std::vector<PlaneId> stripe_;
};

}  // namespace

std::vector<PlaneId> stripe(const Setup& setup, std::string_view order) {
  const hw::Geometry& geometry = setup.geometry;
  constexpr std::string_view levels = "CWDP";
  const std::array counts{geometry.channels, geometry.ways, geometry.dies, geometry.planes};
  const std::array strides{geometry.dies_per_channel() * geometry.planes, geometry.dies * geometry.planes,
                           geometry.planes, 1U};

  std::vector<PlaneId> planes;
  for (std::uint32_t position = 0; position < setup.planes; ++position) {
    std::uint32_t rest = position;
    std::uint32_t plane = 0;
    for (const char letter : order) {
      const std::size_t level = levels.find(letter);
      plane += rest % counts.at(level) * strides.at(level);
      rest /= counts.at(level);
    }
    planes.emplace_back(plane);
  }
  return planes;
}

std::unique_ptr<Allocator> make_static_order(const Setup& setup, std::string_view order) {
  return std::make_unique<StaticOrder>(setup, order);
}

}  // namespace nandscope::ftl
