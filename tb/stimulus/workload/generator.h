#pragma once

#include <optional>

#include "tb/stimulus/workload/addresses.h"

namespace nandscope::tb {

/// A synthetic workload over the addresses from 0 to `span`.
class Generator : public Source {
 public:
  /// Generators of one seed and different `stream` or `copy` numbers are independent.
  Generator(const WorkloadOptions& options, std::uint64_t span, std::uint64_t stream = 0,
            std::uint32_t copy = 0);

  bool next(Access& access) override;
  double progress() const override;

 private:
  ftl::RequestOp next_op();
  bool next_follows();
  Time next_time();

  WorkloadOptions options_;
  std::uint64_t most_requests_, most_bytes_;
  // Each has its own draws, so that a change of mix or rate leaves the addresses as they were.
  Random ops_, gaps_, runs_;
  Addresses addresses_;
  std::optional<Addresses> of_writes_;
  std::uint64_t made_ = 0;  // Without the flushes of `flush_every`.
  std::uint64_t bytes_ = 0;
  std::uint64_t unflushed_ = 0;
  Time clock_ = 0;
};

}  // namespace nandscope::tb
