#include "ftl/allocation/dynamic.h"

namespace nandscope::ftl {
namespace {

/// SSDsim's dynamic allocation. A write waits for an idle die on an idle bus. One token goes round the
/// channels, and one round the dies of each.
class Tokens : public DynamicAllocator {
 public:
  explicit Tokens(const Setup& setup) : DynamicAllocator(setup), die_tokens_(channels_.size()) {}

 private:
  PlaneId bind(const Job& /*write*/, const DriveView& drive) override {
    for (std::size_t tried = 0; idle_dies_ && tried < channels_.size(); ++tried) {
      const std::uint32_t channel = take_turn(channel_token_, channels_.size());
      if (can_start(channel, drive)) return write_to(next_idle_die(channel));
    }
    return no_plane;
  }

  hw::DieId next_idle_die(std::uint32_t channel) {
    while (true) {
      const std::uint32_t row = take_turn(die_tokens_[channel], setup_.geometry.dies_per_channel());
      const hw::DieId die = seated(row * channels_.size() + channel);
      if (dies_[die].load == 0) return die;
    }
  }

  std::uint32_t channel_token_ = 0;
  std::vector<std::uint32_t> die_tokens_;
};

}  // namespace

std::unique_ptr<Allocator> make_tokens(const Setup& setup) { return std::make_unique<Tokens>(setup); }

}  // namespace nandscope::ftl
