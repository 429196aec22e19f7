#pragma once

#include <algorithm>

#include "tb/host/transaction.h"
#include "tb/stats/json.h"

namespace nandscope::tb {

/// Throughput and latency over time, by when requests complete. Whenever the run outgrows the bins, they
/// merge in pairs.
class TimeSeries {
 public:
  static constexpr std::size_t most_bins = 200;

  explicit TimeSeries(Time begin = 0) : begin_(begin), end_(begin) {}

  void add(const Transaction& transaction) {
    end_ = transaction.end;
    if (end_ - begin_ > bins_end_ || bins_.empty()) extend();
    Bin& bin = bins_.back();
    ++bin.requests;
    bin.bytes[static_cast<std::size_t>(transaction.op)] += transaction.bytes;
    bin.latency_sum += static_cast<double>(transaction.latency());
    bin.latency_max = std::max(bin.latency_max, transaction.latency());
  }

  Json json() const;

 private:
  struct Bin {
    std::uint64_t requests = 0;
    std::array<std::uint64_t, op_names.size()> bytes{};
    double latency_sum = 0;
    Time latency_max = 0;

    void merge(const Bin& other);
  };

  void extend();

  Time begin_, end_;
  Time width_ = 100 * us;
  Time bins_end_ = 0;  // From begin_. A bin includes its end, so the last one is never empty of time.
  std::vector<Bin> bins_;
};

}  // namespace nandscope::tb
