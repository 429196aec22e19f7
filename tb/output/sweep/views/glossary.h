#pragma once

#include "tb/output/sweep/study/plan.h"

namespace nandscope::tb {

/// What a sweep's names mean, and what ran under them. Any text may be empty.
struct Glossary {
  struct Entry {
    std::string about;                  ///< Of an axis.
    std::vector<std::string> meanings;  ///< Of each of its values.
    std::vector<std::string> loads;     ///< If they are workloads or the like: the requests that ran.
  };

  explicit Glossary(const Plan& plan);

  std::string common;  ///< What is the same at every point.
  std::vector<Entry> axes;
};

}  // namespace nandscope::tb
