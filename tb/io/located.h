#pragma once

#include <string>

#include "hw/base/error.h"

namespace nandscope::tb {

/// `action()`, with `place` before the message of any InputError: a key, an option, or a file and line.
template <class Action>
auto located(const std::string& place, Action action) try {
  return action();
} catch (const InputError& error) {
  throw InputError(place + ": " + error.what());
}

}  // namespace nandscope::tb
