#pragma once

#include <sys/wait.h>

#include "tb/tests/support/scratch.h"

namespace nandscope::tb {

/// For tests of the program as users call it, in an empty folder.
class ShellTest : public testing::Test {
 protected:
  /// Runs a line of shell in which `$N` is the program, and returns its exit status.
  int shell(const std::string& line) {
    const std::string script =
        "unset SC_COPYRIGHT_MESSAGE; N='" NANDSCOPE_PROGRAM "'; (" + line + ") >out 2>err";
    const int status = std::system(script.c_str());
    out = contents("out");
    err = contents("err");
    return WEXITSTATUS(status);
  }

  int run(const std::string& options) { return shell("\"$N\" run --set workload.requests=500 " + options); }

  Scratch scratch;
  std::string out, err;
};

}  // namespace nandscope::tb
