#pragma once

#include "ftl/policies.h"

namespace nandscope::tb {

/// The whole command line. Call it from sc_main(), and return the exit status that it gives.
int run_program(int argc, char** argv, const ftl::Policies& policies = {});

}  // namespace nandscope::tb
