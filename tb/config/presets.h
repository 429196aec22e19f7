#pragma once

#include "tb/io/embedded.h"

namespace nandscope::tb {

/// The files of configs/. A preset's name is its file's stem, and its folder says what kind it is.
std::vector<EmbeddedFile> presets();

}  // namespace nandscope::tb
