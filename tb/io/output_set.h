#pragma once

#include <deque>

#include "tb/io/output_file.h"

namespace nandscope::tb {

/// The outputs of one command. None may replace an input or another output, and none appears unless all
/// were written whole.
class OutputSet {
 public:
  explicit OutputSet(std::vector<std::string> inputs) : in_use_(std::move(inputs)) {}

  /// Null for an empty path: an option that was not given.
  OutputFile* open(const std::string& path);
  bool uses_stdout() const;
  /// Outputs that are not `complete` replace no earlier file. They go beside it, and standard error says
  /// where.
  void commit(bool complete = true);

 private:
  std::vector<std::string> in_use_;
  std::deque<OutputFile> files_;
};

}  // namespace nandscope::tb
