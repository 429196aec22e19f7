#include "tb/stats/parallelism.h"

#include <nlohmann/json.hpp>

namespace nandscope::tb {

Json Parallelism::shares() const {
  return {{"channel_striping", ratio(counts_.channel, counts_.pages)},
          {"way_pipelining", ratio(counts_.way, counts_.pages)},
          {"die_interleaving", ratio(counts_.die, counts_.pages)},
          {"plane_sharing", ratio(counts_.plane, counts_.pages)}};
}

}  // namespace nandscope::tb
