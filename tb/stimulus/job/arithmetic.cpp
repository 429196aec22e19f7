#include "tb/stimulus/job/arithmetic.h"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <utility>

namespace nandscope::tb {
namespace {

std::string with_keywords(const std::string& text) {
  const long page = sysconf(_SC_PAGESIZE);
  return absl::StrReplaceAll(text, {{"$pagesize", std::to_string(page)},
                                    {"$mb_memory", std::to_string(sysconf(_SC_PHYS_PAGES) * page >> 20)},
                                    {"$ncpus", std::to_string(sysconf(_SC_NPROCESSORS_ONLN))}});
}

/// Recursive descent. Whatever is wrong makes the value NaN.
class Calculator {
 public:
  Calculator(std::string text, bool of_time) : text_(std::move(text)), of_time_(of_time) {}

  std::optional<Sum> result() {
    const double value = sum();
    if (at_ != text_.size() || !std::isfinite(value)) return std::nullopt;
    return Sum{value, units_ > 0};
  }

 private:
  bool take(char sign) {
    const bool there = text_[at_] == sign;
    at_ += there;
    return there;
  }

  double sum() {
    for (double value = product();;) {
      if (take('+')) {
        value += product();
      } else if (take('-')) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  double product() {
    for (double value = power();;) {
      if (take('*')) {
        value *= power();
      } else if (take('/')) {
        value /= bare_power();
        if (!absl::StrContains(text_, '.')) value = std::trunc(value);
      } else {
        return value;
      }
    }
  }

  /// fio applies a unit to the whole quotient or power before it: 1m/4k is 256 MiB.
  double bare_power() {
    const bool enclosed = text_[at_] == '(';
    const int before = units_;
    const double value = power();
    return enclosed || units_ == before ? value : NAN;
  }

  double power() {
    const double base = operand();
    return take('^') ? std::pow(base, bare_power()) : base;
  }

  double operand() {
    if (take('-')) return -operand();
    if (take('(')) {
      const double value = sum();
      return take(')') ? value * unit() : NAN;
    }
    const char* const start = text_.c_str() + at_;
    char* stop = nullptr;
    const double value = std::strtod(start, &stop);
    at_ += stop - start;
    return stop == start ? NAN : value * unit();
  }

  double unit() {
    using Units = std::map<std::string, double>;
    static const Units times{{"us", 1}, {"ms", 1e3}, {"s", 1e6}, {"m", 60e6}, {"h", 3600e6}, {"d", 86400e6}},
        sizes{{"k", 0x1p10}, {"kb", 0x1p10}, {"m", 0x1p20}, {"mb", 0x1p20}, {"g", 0x1p30}, {"gb", 0x1p30},
              {"t", 0x1p40}, {"tb", 0x1p40}, {"kib", 1e3},  {"mib", 1e6},   {"gib", 1e9}};
    const std::string name = text_.substr(at_, text_.find_first_not_of("bdghikmstu", at_) - at_);
    if (name.empty()) return 1;
    at_ += name.size();
    ++units_;
    const Units& known = of_time_ ? times : sizes;
    const auto found = known.find(name);
    return found == known.end() ? NAN : found->second;
  }

  std::string text_;
  bool of_time_;
  std::size_t at_ = 0;
  int units_ = 0;
};

}  // namespace

bool is_sum(const std::string& text) {
  return absl::StartsWith(text, "(") || (absl::StrContains(text, '$') && with_keywords(text) != text);
}

std::optional<Sum> work_out(const std::string& text, bool of_time) {
  constexpr std::size_t longest = 200;  // Bounds the recursion.
  if (text.size() > longest) return std::nullopt;
  return Calculator(absl::StrReplaceAll(with_keywords(text), {{" ", ""}, {"\t", ""}}), of_time).result();
}

}  // namespace nandscope::tb
