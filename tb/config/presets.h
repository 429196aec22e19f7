#pragma once

#include "tb/io/embedded.h"

namespace nandscope::tb {

/// The drives, NAND parts and host links of configs/. A preset's name is its file's stem.
std::vector<EmbeddedFile> presets();

}  // namespace nandscope::tb
