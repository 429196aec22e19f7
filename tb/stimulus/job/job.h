// fio's jobs as workloads.
#pragma once

#include "tb/config/config.h"
#include "tb/stimulus/job/job_list.h"

namespace nandscope::tb {

/// fio's jobs, translated to the keys of `workload` and of a stream for each. All errors are InputErrors.
class JobWorkload {
 public:
  /// `source` is as for read_jobs(). Jobs for several devices need `device`, which picks one of them.
  explicit JobWorkload(const std::string& source, const std::string& device = "");

  /// Replaces the workload. What all jobs share goes to `workload`, so a later key there changes them all.
  void apply_to(Config& config) const;

  /// Adds to a run's result the notes on the jobs, and what fio measured of them.
  void annotate(nlohmann::ordered_json& result) const;

  /// The files that the jobs came from.
  const std::vector<std::string>& files() const { return files_; }

 private:
  struct JobStream {
    std::string name;
    WorkloadOptions load;
    std::array<FioFigures, 2> measured = {};
    bool is_final_flush = false;
  };

  std::vector<JobStream> streams_;
  std::vector<std::string> files_, notes_;
};

}  // namespace nandscope::tb
