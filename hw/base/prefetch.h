#pragma once

namespace nandscope {

/// Starts fetching memory that will be needed shortly. It changes no result.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // GCC drops calls to a function that does nothing but prefetch.
}

}  // namespace nandscope
