// The limits that a container or a batch job puts on this process. validate() knows only the
// machine's memory, as the process that plans a sweep is often held tighter than those that run its points.
#pragma once

#include <new>
#include <string>
#include <vector>

#include "tb/config/config.h"

namespace nandscope::tb {

/// In bytes: the least limit on this process's control group and those above it, or UINT64_MAX. `root` is
/// the folder that holds proc/ and sys/.
std::uint64_t cgroup_memory_limit(const std::string& root = "/");

/// Returns `config`, or throws an InputError with the figures if the drive would outgrow the control group.
const Config& within_cgroup(const Config& config);

/// The most bytes that this process has had in RAM.
std::uint64_t peak_memory();

/// While it lives, some memory is held back. An allocation that fails gives it up, so that the run can still
/// report.
class MemoryReserve {
 public:
  MemoryReserve();
  MemoryReserve(const MemoryReserve&) = delete;
  MemoryReserve& operator=(const MemoryReserve&) = delete;
  ~MemoryReserve();

  static bool ran_out() { return ran_out_; }

 private:
  // The handler of failed allocations can reach nothing else.
  static inline std::vector<char> held_;
  static inline bool ran_out_ = false;

  std::new_handler before_;
};

}  // namespace nandscope::tb
