#pragma once

#include <cstdint>

namespace nandscope {

/// Spreads every bit of `value` over the result (the SplitMix64 finaliser).
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/// SplitMix64. The standard distributions differ between libraries, and results must not.
class Random {
 public:
  /// Generators of one seed and different streams are independent.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(scramble(scramble(seed) + stream)) {}

  std::uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15); }

  /// Uniform in [0, limit).
  std::uint64_t below(std::uint64_t limit) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<std::uint64_t>((Wide{next()} * limit) >> 64);
  }

  /// Uniform in [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  bool chance(double probability) { return probability > 0 && fraction() < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace nandscope
