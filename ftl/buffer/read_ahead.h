#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <functional>

#include "ftl/core/context.h"

namespace nandscope::ftl {

/// Follows a few sequences of reads that each begin where the last one ended, and fetches Config::read_ahead
/// bytes beyond each. A fetched unit is kept until it has been read to its end, or written, or its sequence
/// has stopped.
class ReadAhead {
 public:
  /// `read` starts a read that this cannot serve, or a fetch of its own.
  ReadAhead(Context& context, std::function<void(Job&)> read) : context_(context), read_(std::move(read)) {}

  /// Serves the units that have been fetched or are on their way, and passes on the others.
  void read(Job& job);
  /// Call once the request's own jobs have been started.
  void follow(const Request& read);
  void forget(std::uint64_t first, std::uint64_t end);

 private:
  struct JobUnit {
    Job* job;
    std::uint32_t unit;
  };
  /// A run that is being fetched, or has been. Its units are numbered as in their line.
  struct Fetch final : JobClient {
    explicit Fetch(ReadAhead* its_owner = nullptr) : owner(its_owner) {}
    void on_done(const Job& job, std::uint32_t unit) override;

    ReadAhead* owner;
    std::uint32_t claims = 0;              // One for each unit that is listed, and one until it has arrived.
    std::uint8_t arrived = 0, failed = 0;  // A bit for each unit.
    std::array<hw::Tag, Setup::longest_run> tags{};
    absl::InlinedVector<JobUnit, Setup::longest_run> waiting;
  };
  /// Where each unit of an aligned run is listed, if it is.
  using Line = std::array<Fetch*, Setup::longest_run>;
  using Lines = absl::flat_hash_map<std::uint64_t, Line>;
  struct Sequence {
    std::uint64_t next_byte = ~std::uint64_t{0};
    std::uint64_t first = 0, end = 0;  // The units fetched for it.
    std::uint64_t last_request = 0;
  };

  std::uint32_t in_line(std::uint64_t lpn) const { return lpn & (context_.run_units - 1); }
  std::uint64_t line_of(std::uint64_t lpn) const { return by_run_.divide(lpn).quotient; }
  void serve(JobUnit read, Fetch*& listed);
  void deliver(JobUnit read, const Fetch& fetch);
  /// Fetches the missing units from `first` to the end of its line, or to `end`. Returns where it stopped.
  std::uint64_t fetch_line(std::uint64_t first, std::uint64_t end);
  void unlist(Fetch*& listed) { release(*std::exchange(listed, nullptr)); }
  void release(Fetch& fetch) {
    if (--fetch.claims == 0) fetches_.free(fetch);
  }
  void erase_if_empty(Lines::iterator line) {
    if (line->second == Line{}) lines_.erase(line);
  }

  Context& context_;
  std::function<void(Job&)> read_;
  Divisor by_run_{context_.run_units};
  std::array<Sequence, 16> sequences_;
  Pool<Fetch> fetches_;
  Lines lines_;
};

}  // namespace nandscope::ftl
