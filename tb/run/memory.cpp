#include "tb/run/memory.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "tb/io/whole_file.h"

namespace nandscope::tb {

std::uint64_t cgroup_memory_limit(const std::string& root) {
  std::uint64_t least = UINT64_MAX;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // ID:CONTROLLER:PATH, with no controller in version 2.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() < 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const char* const file = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    std::filesystem::path folder = root + "/sys/fs/cgroup/" + fields[1];
    for (const std::filesystem::path& level : std::filesystem::path("./" + fields[2])) {
      folder /= level;
      if (std::uint64_t limit = 0; absl::SimpleAtoi(read_file(folder / file), &limit))
        least = std::min(least, limit);
    }
  }
  return least;
}

const Config& within_cgroup(const Config& config) {
  ftl::check_memory(config.hardware, config.ftl, cgroup_memory_limit(), "this container or job");
  return config;
}

std::uint64_t peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * KiB;
}

MemoryReserve::MemoryReserve()
    : before_(std::set_new_handler([] {
        held_ = std::vector<char>();
        ran_out_ = true;
        throw std::bad_alloc();
      })) {
  held_.reserve(16 * MiB);
}

MemoryReserve::~MemoryReserve() {
  std::set_new_handler(before_);
  held_ = std::vector<char>();
}

}  // namespace nandscope::tb
