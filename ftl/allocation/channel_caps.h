#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace nandscope::ftl {

/// MBM's Channel_Max_Subs: shares new writes among channels as water fills a vessel, shortest queue first.
class ChannelCaps {
 public:
  struct Channel {
    std::uint32_t number = 0;
    std::uint64_t queued = 0;
    std::uint64_t cap = 0;  ///< Result: the most new writes that it takes.
  };

  /// Among equal queues, those listed first get what does not divide evenly.
  void share(std::vector<Channel>& channels, std::uint64_t writes) {
    order_.clear();
    for (Channel& channel : channels) order_.push_back(&channel);
    std::sort(order_.begin(), order_.end(), [](const Channel* a, const Channel* b) {
      return a->queued != b->queued ? a->queued < b->queued : a < b;
    });
    std::uint64_t covered = 0, water = writes;
    while (covered < order_.size() && (covered == 0 || water > order_[covered]->queued * covered))
      water += order_[covered++]->queued;

    const std::uint64_t level = water / covered, rest = water % covered;
    for (std::size_t rank = 0; rank < order_.size(); ++rank)
      order_[rank]->cap = rank < covered ? level + (rank < rest) - order_[rank]->queued : 0;
  }

 private:
  std::vector<Channel*> order_;
};

}  // namespace nandscope::ftl
