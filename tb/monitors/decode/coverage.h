#pragma once

#include <map>
#include <string>

#include "tb/monitors/decode/listing.h"

namespace nandscope::tb {

/// Which commands a host has sent, which followed which, and how near each time came to its limit.
class Coverage {
 public:
  void add(const BusTransaction& transaction);
  /// Ends a run.
  void add_run(const Margins& margins);
  /// Adds a file that json() wrote. Throws an InputError.
  void add_file(const std::string& path);

  std::string json() const;
  /// As tables, with the commands that were never sent.
  std::string report() const;

 private:
  std::uint64_t runs_ = 0;
  std::map<std::string, std::uint64_t> commands_, sequences_;
  std::map<std::string, Margin> margins_;
  std::map<std::uint32_t, std::string> last_;  // By target.
};

}  // namespace nandscope::tb
