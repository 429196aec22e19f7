#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

namespace nandscope {

/// A fixed array of zeros that takes memory only where it is touched, so that a huge drive starts at once.
template <class T>
class ZeroedTable {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit ZeroedTable(std::size_t size) : items_(map(size), Unmap{size}) {}

  T& operator[](std::size_t index) { return items_.get()[index]; }
  const T& operator[](std::size_t index) const { return items_.get()[index]; }
  std::size_t size() const { return items_.get_deleter().size; }

  /// Makes scattered accesses quicker, and the table take its memory 2 MiB at a time.
  void prefer_huge_pages() { madvise(items_.get(), size() * sizeof(T), MADV_HUGEPAGE); }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(T* items) const { munmap(items, size * sizeof(T)); }
  };

  static T* map(std::size_t size) {
    if (size == 0) return nullptr;
    void* memory = mmap(nullptr, size * sizeof(T), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return static_cast<T*>(memory);
  }

  std::unique_ptr<T, Unmap> items_;
};

}  // namespace nandscope
