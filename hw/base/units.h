#pragma once

#include <cstdint>
#include <limits>

namespace nandscope {

/// A moment or a duration in picoseconds. It holds 106 days.
using Time = std::int64_t;

inline constexpr Time ps = 1;
inline constexpr Time ns = 1000 * ps;
inline constexpr Time us = 1000 * ns;
inline constexpr Time ms = 1000 * us;
inline constexpr Time second = 1000 * ms;
inline constexpr Time day = 86400 * second;
inline constexpr Time never = std::numeric_limits<Time>::max();
/// Where a run is stopped, a little before Time would overflow.
inline constexpr Time end_of_time = 105 * day;

inline constexpr std::uint64_t KiB = 1024;
inline constexpr std::uint64_t MiB = 1024 * KiB;
inline constexpr std::uint64_t GiB = 1024 * MiB;

constexpr double in_us(Time time) { return static_cast<double>(time) / us; }

template <class T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

/// An integer that indexes tables like any other, but cannot be passed as an index of another kind.
template <class Kind, class Value = std::uint32_t>
class Index {
 public:
  constexpr Index() = default;
  constexpr explicit Index(Value value) : value_(value) {}
  constexpr operator Value() const { return value_; }

 private:
  Value value_ = 0;
};

}  // namespace nandscope
