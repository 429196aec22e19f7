// Which drive a job is for, and where its files lie on it.
#pragma once

#include "tb/stimulus/job/job_list.h"
#include "tb/stimulus/workload/options.h"

namespace nandscope::tb {

/// What stands for a drive that is reached through a file system.
inline constexpr const char* drive_of_files = "files";

/// The devices that the job names, each once, or `drive_of_files`.
std::vector<std::string> drives_of(const FioJob& job);

/// Moves each job's load to its files' place on the drive. Files of a known size lie one after the other. A
/// device, or a file of no known size, is the whole drive.
void place_files(const std::vector<FioJob>& jobs, std::vector<WorkloadOptions>& loads);

}  // namespace nandscope::tb
