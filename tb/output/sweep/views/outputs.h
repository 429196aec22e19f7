// What a finished sweep gives its user.
#pragma once

#include "tb/output/sweep/analysis/outcome.h"
#include "tb/output/sweep/execution/folder.h"

namespace nandscope::tb {

/// Reads every point's result, and writes the table, results and report. `command` repeats the sweep.
Outcome write_outputs(const Plan& plan, const Folder& folder, const std::string& command);

/// A row for each point.
std::string csv_text(const Outcome& outcome);
/// What the report's page draws.
Json report_data(const Outcome& outcome, const std::string& command);
/// The study's figures as tables or, if it has none, a short table of the points. A goal that spans
/// the loads has its designs instead.
std::string terminal_text(const Outcome& outcome);
/// The best choices within the limits, and the commands that repeat them.
std::string choices_text(const Outcome& outcome);

/// What a reader of the figures should know: axes that changed nothing, and what the runs remarked on.
std::vector<std::string> remarks(const Outcome& outcome);
/// The points that failed, and metrics that no point has.
std::vector<std::string> problems(const Outcome& outcome);

}  // namespace nandscope::tb
