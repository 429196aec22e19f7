// Which of fio's options a job may have.
#pragma once

#include "tb/stimulus/job/job_list.h"

namespace nandscope::tb {

/// `list` has names with spaces between them. A * at the end of one stands for anything.
bool is_among(const std::string& name, const char* list);

/// The name that an option is kept under, whichever of its names is given.
std::string main_name(const std::string& name);

/// The one option whose name starts so, as fio's command line allows; or else the name as it is.
std::string completed_name(const std::string& start);

/// Without a path or a prefix such as external:. It is psync unless the job names one.
std::string engine_of(const FioJob& job);

/// Whether the engine has one request in flight at a time, whatever `iodepth` says.
bool is_synchronous(const std::string& engine);

/// Throws an InputError for an option that is neither modelled nor known to leave a drive's load as it is.
void refuse_unsupported(const FioJob& job);

}  // namespace nandscope::tb
