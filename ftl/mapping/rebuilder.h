#pragma once

#include "ftl/scheduling/dispatcher.h"

namespace nandscope::ftl {

/// Rebuilds a page that could not be corrected, by reading the same bytes of the rest of its stripe. That
/// fails if one of those does.
class Rebuilder {
 public:
  Rebuilder(Context& context, Space& space, Dispatcher& dispatcher)
      : context_(context), space_(space), dispatcher_(dispatcher) {}

  /// Takes the first job of a failed read. False for its own reads, which have no stripe left to turn to.
  bool take(Job& page) {
    if (page.task == Task::read && !page.client) return false;
    page.failed = false;
    Rebuild& rebuild = rebuilds_.make(this, &page, context_.config.parity - 1);
    for (const PlaneId plane : context_.stripe_of(page.place, page.slc)) {
      if (plane == page.place.plane) continue;
      Job& read = context_.jobs.make(Task::read, page.lpn, 1, page.request);
      read.owner = &rebuild;
      read.background = page.background;
      read.slc = page.slc;
      read.column = page.column;
      read.bytes = page.bytes;
      read.place = page.place;
      read.place.plane = plane;
      space_.begin_read(read.place);
      dispatcher_.enqueue(read, hw::Op::read);
    }
    return true;
  }

 private:
  struct Rebuild final : JobOwner {
    explicit Rebuild(Rebuilder* its_rebuilder = nullptr, Job* its_page = nullptr, std::uint32_t reads = 0)
        : rebuilder(its_rebuilder), page(its_page), reads_left(reads) {}

    void on_flash_done(Job& read) override {
      page->failed |= read.failed;
      rebuilder->context_.jobs.free(read);
      if (--reads_left) return;
      rebuilder->context_.counters.rebuilt_pages += !page->failed;
      hand_back(page);
      rebuilder->rebuilds_.free(*this);
    }

    Rebuilder* rebuilder;
    Job* page;
    std::uint32_t reads_left;
  };

  Context& context_;
  Space& space_;
  Dispatcher& dispatcher_;
  Pool<Rebuild> rebuilds_;
};

}  // namespace nandscope::ftl
