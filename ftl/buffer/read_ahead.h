#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <functional>

#include "ftl/core/context.h"

namespace nandscope::ftl {

/// Follows a few runs of reads that each begin where the last one ended, and fetches Config::read_ahead bytes
/// beyond each. A fetched unit is kept until it has been read to its end, or written, or its run has stopped.
class ReadAhead final : JobClient {
 public:
  /// `fetch` starts a read as it would the host's.
  ReadAhead(Context& context, std::function<void(Job&)> fetch)
      : context_(context), fetch_(std::move(fetch)) {}

  /// Takes the job if its unit has been fetched, or is on its way.
  bool serve(Job& read);
  /// Call once the request's own jobs have been started.
  void follow(const Request& read);
  void forget(Lpn lpn);
  void forget(Lpn first, Lpn end);

 private:
  struct Unit {
    bool arrived = false, failed = false, listed = true;
    hw::Tag tag = 0;
    JobList waiting;
  };
  struct Run {
    std::uint64_t next_byte = ~std::uint64_t{0};
    std::uint64_t first = 0, end = 0;  // The units fetched for it.
    std::uint64_t last_request = 0;
  };

  void on_done(Job& job) override;
  void answer(Unit& unit);

  Context& context_;
  std::function<void(Job&)> fetch_;
  std::array<Run, 16> runs_;
  Pool<Unit> pool_;
  absl::flat_hash_map<std::uint64_t, Unit*> units_;
  absl::flat_hash_map<const Job*, Unit*> on_their_way_;
};

}  // namespace nandscope::ftl
