// What fio measured, beside the model's figures.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tb/stimulus/job/job_list.h"

namespace nandscope::tb {

/// Adds a job's figures to the result's `measured`. `stream` is empty for the one workload of a run.
void add_measured(const std::string& stream, const std::array<FioFigures, 2>& figures,
                  nlohmann::ordered_json& result);

/// A table for the summary; empty if the result has nothing measured.
std::string measured_text(const nlohmann::ordered_json& result);

}  // namespace nandscope::tb
