#pragma once

#include <string>
#include <vector>

#include "hw/base/units.h"

namespace nandscope::tb {

struct Interval {
  Time begin = 0;
  Time end = never;
};

struct WaveOptions {
  std::string path;
  Interval window;
  std::vector<std::uint32_t> channels;  ///< Empty for all.
  bool every_strobe = false;
  std::uint64_t byte_limit = 256 * MiB;
  std::vector<Time> markers;  ///< For the viewer, which then shows the whole window.
};

}  // namespace nandscope::tb
