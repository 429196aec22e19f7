// As much of a shell's syntax as a pasted command needs. Nothing is run.
#pragma once

#include "tb/stimulus/job/forms/forms.h"

namespace nandscope::tb {

struct ShellWord {
  std::string text;
  std::string place;
};

struct ShellCommand {
  std::vector<ShellWord> words;  ///< Without redirections.
  bool nested = false;           ///< In a loop, a branch or a function.
  bool in_background = false;
};

/// Variables come from the text's own assignments and from the environment. One that is not set becomes
/// ${NAME}, and so does the output of a command.
std::vector<ShellCommand> shell_commands(const JobText& text);

}  // namespace nandscope::tb
