#pragma once

#include "ftl/space/space.h"
#include "hw/base/sparse_table.h"

namespace nandscope::ftl {

/// Where each logical page is, and whose each valid physical page is. It keeps the blocks' valid counts.
class PageMap {
 public:
  class Entry {
   public:
    bool untouched() const { return value() == untouched_value; }
    bool trimmed() const { return value() == trimmed_value; }
    bool in_flash() const { return value() >= first_ppn_value; }
    Ppn ppn() const { return Ppn{value() - first_ppn_value}; }
    /// A job has the page to itself, and later ones must wait.
    bool locked() const { return bits_ & 1; }

   private:
    friend class PageMap;
    explicit Entry(std::uint64_t bits) : bits_(bits) {}
    std::uint64_t value() const { return bits_ >> 1; }
    std::uint64_t bits_;
  };

  PageMap(Context& context, Space& space)
      : context_(context),
        space_(space),
        entries_(context.logical_pages, entry_bytes(context), SparseTable<int>::usual_flat),
        owners_(context.geometry.total_pages(), entry_bytes(context), context.geometry.total_pages()) {}

  /// The memory that each logical page takes, and each physical page again.
  static std::uint32_t entry_bytes(const Setup& setup) {
    return (setup.geometry.total_pages() + first_ppn_value) >> 31 ? 8 : 4;
  }

  Entry operator[](Lpn lpn) const { return Entry{entries_.get(lpn)}; }
  void prefetch(Lpn lpn) const { entries_.prefetch(lpn); }
  void lock(Lpn lpn) { entries_.set(lpn, entries_.get(lpn) | 1); }
  void unlock(Lpn lpn) { entries_.set(lpn, entries_.get(lpn) & ~std::uint64_t{1}); }

  bool valid(Ppn ppn) const { return owners_.get(ppn) != 0; }
  Lpn owner(Ppn ppn) const { return Lpn{owners_.get(ppn) - 1}; }

  /// Any earlier copy of the page becomes invalid.
  void assign(Lpn lpn, const Place& at) {
    replace(lpn, context_.ppn(at) + first_ppn_value);
    owners_.set(context_.ppn(at), lpn + 1);
    space_.validate(at);
  }
  void trim(Lpn lpn) { replace(lpn, trimmed_value); }

  /// Puts an untouched page's initial data into the flash, in no simulated time.
  Place place(Lpn lpn, PlaneId plane, Stream stream = Stream::placed) {
    const Place at = program_now(plane, stream, initial_tag(lpn));
    assign(lpn, at);
    space_.programmed(at);
    ++placed_pages_;
    return at;
  }
  /// The same for a page that has been overwritten since.
  void place_invalid(PlaneId plane, Stream stream) {
    space_.programmed(program_now(plane, stream, zeros_tag));
  }
  std::uint64_t placed_pages() const { return placed_pages_; }

  /// Both pages must be in flash.
  void swap(Lpn a, Lpn b) {
    const Place place_a = context_.place((*this)[a].ppn());
    const Place place_b = context_.place((*this)[b].ppn());
    for (const auto& [lpn, at] : {std::pair(a, place_b), std::pair(b, place_a)}) {
      entries_.set(lpn, (context_.ppn(at) + first_ppn_value) << 1 | (*this)[lpn].locked());
      owners_.set(context_.ppn(at), lpn + 1);
    }
  }

 private:
  static constexpr std::uint64_t untouched_value = 0, trimmed_value = 1, first_ppn_value = 2;

  /// Numbers of 32 bits, or of 64 where the drive needs them.
  class Table {
   public:
    Table(std::uint64_t size, std::uint32_t bytes, std::uint64_t flat)
        : narrow_(bytes == 4 ? size : 0, flat), wide_(bytes == 4 ? 0 : size, flat) {}

    std::uint64_t get(std::uint64_t index) const { return wide_.size() ? wide_[index] : narrow_[index]; }
    void set(std::uint64_t index, std::uint64_t value) {
      if (wide_.size()) {
        wide_.set(index, value);
      } else {
        narrow_.set(index, static_cast<std::uint32_t>(value));
      }
    }
    void prefetch(std::uint64_t index) const {
      wide_.size() ? wide_.prefetch(index) : narrow_.prefetch(index);
    }

   private:
    SparseTable<std::uint32_t> narrow_;
    SparseTable<std::uint64_t> wide_;
  };

  void replace(Lpn lpn, std::uint64_t value) {
    const Entry old = (*this)[lpn];
    entries_.set(lpn, value << 1 | old.locked());
    if (!old.in_flash()) return;
    owners_.set(old.ppn(), 0);
    space_.invalidate(context_.place(old.ppn()));
  }

  Place program_now(PlaneId plane, Stream stream, hw::Tag tag) {
    const Place at = space_.take(plane, stream);
    context_.port.cells(context_.die_of(plane)).program(context_.row(at), tag, context_.config.initial_cost);
    return at;
  }

  Context& context_;
  Space& space_;
  Table entries_;
  Table owners_;  // The logical page plus 1, or 0 for an invalid page. Flat, as blocks fill in order.
  std::uint64_t placed_pages_ = 0;
};

}  // namespace nandscope::ftl
