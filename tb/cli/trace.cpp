#include <nlohmann/json.hpp>

#include "hw/base/error.h"
#include "tb/cli/commands.h"
#include "tb/cli/inputs.h"
#include "tb/io/interrupt.h"
#include "tb/io/output_set.h"
#include "tb/io/progress.h"
#include "tb/io/quantity.h"
#include "tb/io/words.h"
#include "tb/output/trace_profile.h"
#include "tb/run/results.h"

namespace nandscope::tb {

int trace_command(const Arguments& arguments, const ftl::Policies& policies) {
  CommandLine line("trace FILE [OPTION]...",
                   "Shows what a block trace holds. FILE may be compressed, or - for standard input.",
                   {"nandscope trace hm_0.csv.gz", "nandscope trace tpcc.trace --format mqsim --json -",
                    "blkparse -i sda | nandscope trace - --set drive.page_size=4KiB"});
  Inputs inputs;
  std::string json_path;
  line.operand("FILE", inputs.trace, true);
  line.option("format", "NAME", inputs.format,
              "Its format, if it is not recognised; see `nandscope list formats`");
  inputs.add_device_option(line);
  line.option("json", "FILE|-", json_path,
              "Write all figures; - sends them to standard output in place of the text");
  inputs.add_config_options(line);
  if (!line.parse(arguments)) return exit_done;

  InterruptGuard guard("interrupted before the end of the trace; nothing was written");
  const Config config = inputs.load(policies);
  if (is_directed(config)) {
    throw InputError("the format `flash` holds flash commands, not a block trace. To run them: " +
                     shell_line({"nandscope", "run", "--trace", inputs.trace, "--format", "flash"}));
  }
  guard.defer_if_file(inputs.trace);
  OutputSet outputs(inputs.files(config));
  OutputFile* const json_file = outputs.open(json_path);

  const std::uint64_t page_size = config.hardware.geometry.page_size;
  TraceReader reader(config.workload.trace, config.workload.format, config.trace);
  ProgressBar bar;
  const TraceProfile trace = profile_of(reader, page_size, [&] {
    if (bar.due()) bar.draw(reader.progress(), readable_count(reader.counts().requests) + " requests");
    return !InterruptGuard::raised();
  });
  bar.wipe();
  guard.defer();

  const std::vector<std::string> notes = trace.oddities(ftl::capacity(config.hardware, config.ftl));
  if (json_file) json_file->write(json_text(profile_json(trace, page_size, notes)));
  outputs.commit(!trace.partial);
  if (!outputs.uses_stdout()) print(profile_text(trace, reader.name(), page_size, notes));
  return trace.partial ? exit_failed : exit_done;
}

}  // namespace nandscope::tb
