#pragma once

#include "tb/stimulus/job/job_list.h"
#include "tb/stimulus/workload/options.h"

namespace nandscope::tb {

/// What a job asks of a drive. Its addresses are those within its file, and its phase is 0.
WorkloadOptions load_of(const FioJob& job);

/// Its first step: `rw`, sizes, addresses and rates.
void set_requests(const FioJob& job, WorkloadOptions& load);

/// The mean of the sizes that are drawn.
double mean_size(const SizeMix& mix);

}  // namespace nandscope::tb
