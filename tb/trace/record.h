#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "ftl/request.h"
#include "tb/trace/text/fields.h"

namespace nandscope::tb {

/// Devices are numbered in the order in which a trace first names them.
using DeviceId = Index<struct DeviceIdKind>;

/// A request as a trace states it, in picoseconds and bytes.
struct Record {
  Stamp time = 0;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint64_t line = 0;
  DeviceId device;
  ftl::RequestOp op = ftl::RequestOp::read;
};

/// The names of a trace's devices.
class Devices {
 public:
  DeviceId id(std::string_view name) {
    if (!names_.empty() && names_[last_] == name) return last_;
    const auto [entry, added] = ids_.try_emplace(absl::string_view(name.data(), name.size()), names_.size());
    if (added) names_.emplace_back(name);
    return last_ = entry->second;
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  absl::flat_hash_map<std::string, DeviceId> ids_;
  std::vector<std::string> names_;
  DeviceId last_;
};

}  // namespace nandscope::tb
