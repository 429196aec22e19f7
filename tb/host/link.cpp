#include "tb/host/link.h"

#include <cmath>

#include "hw/base/error.h"

namespace nandscope::tb {

Link::Link(hw::Timeline& timeline, const LinkOptions& options, Deliver at_drive, Deliver at_host)
    : timeline_(timeline),
      options_(options),
      at_drive_(std::move(at_drive)),
      at_host_(std::move(at_host)),
      alarm_(timeline, hw::Stage::arrivals, [this] { deliver(); }) {}

void Link::cross(Transaction& transaction, bool to_drive) {
  const Time now = timeline_.now();
  Time sent = now;
  if (options_.bandwidth && transaction.op == (to_drive ? ftl::RequestOp::write : ftl::RequestOp::read)) {
    Time& lane_free = lane_free_[options_.full_duplex && to_drive];
    const Time begin = std::max(now, lane_free);
    const double length =
        static_cast<double>(transaction.bytes) * second / static_cast<double>(options_.bandwidth);
    if (length > static_cast<double>(end_of_time - begin)) {
      throw RunError("simulated time would pass 105 days: raise host.link.bandwidth");
    }
    sent = lane_free = begin + std::llround(length);
  }
  const Time end = sent + options_.latency;
  transaction.link += end - now;
  under_way_.push({end, crossings_++, &transaction, to_drive});
  alarm_.set_if_sooner(end);
}

void Link::deliver() {
  const Crossing crossing = under_way_.top();
  under_way_.pop();
  if (!under_way_.empty()) alarm_.set(under_way_.top().end);
  (crossing.to_drive ? at_drive_ : at_host_)(*crossing.transaction);
}

}  // namespace nandscope::tb
