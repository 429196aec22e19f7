#include "tb/monitors/decode/coverage.h"

#include "tb/cli/commands.h"
#include "tb/io/output_file.h"

namespace nandscope::tb {

int coverage_command(const Arguments& arguments, const ftl::Policies& /*policies*/) {
  CommandLine line(
      "coverage FILE... [OPTION]...",
      "Merges the files of part.coverage and of `nandscope check --coverage`, and shows the commands,\n"
      "sequences and timing margins that they hold.",
      {"nandscope coverage run.json", "nandscope coverage runs/*.json --out all.json"});
  std::vector<std::string> paths;
  std::string out;
  line.operands("FILE", paths);
  line.option("out", "FILE", out, "Write the merged coverage, which can be merged again");
  if (!line.parse(arguments)) return exit_done;

  Coverage coverage;
  for (const std::string& path : paths) coverage.add_file(path);
  if (!out.empty()) {
    OutputFile file(out, paths);
    file.write(coverage.json());
    file.commit();
  }
  if (out != "-") print(coverage.report());
  return exit_done;
}

}  // namespace nandscope::tb
