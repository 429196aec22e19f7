#pragma once

#include "ftl/allocation/allocator.h"

namespace nandscope::ftl {

/// Gives each write its plane. It follows the allocator, but lets no plane take more pages than it can
/// collect with, so that a write that has a plane always gets a page in the end.
class Binder {
 public:
  Binder(Context& context, Space& space, Dispatcher& dispatcher, std::unique_ptr<Allocator> allocator);

  Allocator& allocator() { return *allocator_; }

  void submit(Job& write) { undecided_.push(write); }
  std::size_t undecided() const { return undecided_.size(); }
  /// Queues undecided writes for their dies, until the allocator wants to wait.
  void decide();
  /// Has a write's plane chosen afresh.
  void resubmit(Job& write);
  /// The write has reached the flash, and its old copy is invalid.
  void commit(const Job& write);

  /// Finds and books the plane of an untouched page.
  PlaneId book_home(Lpn lpn) { return book(allocator_->home(lpn), no_plane); }
  void add_tenants(PlaneId plane, std::uint64_t pages) { planes_[plane].tenants += pages; }
  void remove_tenant(PlaneId plane) { --planes_[plane].tenants; }

  /// Lowers the plane's quota, after it has lost a block.
  void update_quota(PlaneId plane);
  /// Whether a write that asks for the plane will get it.
  bool welcomes(PlaneId plane) const {
    return planes_[plane].tenants < std::min(planes_[plane].quota, comfortable_);
  }
  bool overfull(PlaneId plane) const { return planes_[plane].tenants > planes_[plane].quota; }

 private:
  struct Plane {
    std::uint64_t tenants = 0;  // Valid pages, and pages on their way here that have no copy here yet.
    std::uint64_t quota = 0;
  };

  PlaneId book(PlaneId wanted, PlaneId old);
  PlaneId any_with_room();

  Context& context_;
  Space& space_;
  Dispatcher& dispatcher_;
  std::unique_ptr<Allocator> allocator_;
  std::vector<Plane> planes_;
  JobList undecided_;
  std::uint64_t comfortable_ = 0;  // Beyond this, collection gets so costly that other planes are better.
  /// All quotas, less every logical page, less the pages that are changing planes and so count twice.
  std::int64_t slack_;
  std::uint32_t search_from_ = 0;
};

}  // namespace nandscope::ftl
