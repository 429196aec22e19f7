#include "ftl/allocation/dynamic.h"

namespace nandscope::ftl {
namespace {

/// Each write goes to the next die of the round, whatever that die is doing.
class WriteOrder : public DynamicAllocator {
 public:
  using DynamicAllocator::DynamicAllocator;

  bool dynamic() const override { return false; }

 private:
  PlaneId bind(const Job& /*write*/, const DriveView& /*drive*/) override { return next_in_round(turn_); }

  std::uint32_t turn_ = 0;
};

}  // namespace

std::unique_ptr<Allocator> make_write_order(const Setup& setup) {
  return std::make_unique<WriteOrder>(setup);
}

}  // namespace nandscope::ftl
