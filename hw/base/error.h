#pragma once

#include <stdexcept>

namespace nandscope {

/// Something the user must mend. The message names the file, line or key, and the mend.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The input was good, but the work could not be finished.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace nandscope
