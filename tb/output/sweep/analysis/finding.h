#pragma once

#include "tb/output/sweep/analysis/panel.h"

namespace nandscope::tb {

/// What the panel's numbers show, in a few sentences. Empty if it has nothing to compare.
std::string finding_of(const Panel& panel);

}  // namespace nandscope::tb
