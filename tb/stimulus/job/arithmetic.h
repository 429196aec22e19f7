// The sums that fio works out in a value.
#pragma once

#include <optional>
#include <string>

namespace nandscope::tb {

/// Whether fio takes the value as a sum: it is in parentheses, or has $pagesize, $mb_memory or $ncpus.
bool is_sum(const std::string& text);

struct Sum {
  double value = 0;
  bool has_units = false;  ///< For a time, the value is then in microseconds.
};

/// `text` is in lower case. The keywords are this machine's, as they would be to fio. Empty if the sum cannot
/// be read, or if fio would not read it as it looks.
std::optional<Sum> work_out(const std::string& text, bool of_time);

}  // namespace nandscope::tb
