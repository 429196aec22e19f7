// `nandscope sweep` and `run --report` as users call them. .ci/sweeps adds Slurm and a browser.
#include "tb/output/report/command.h"

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <map>

#include "tb/config/presets.h"
#include "tb/io/quantity.h"
#include "tb/io/words.h"
#include "tb/monitors/stats/json.h"
#include "tb/output/sweep/execution/sbatch_options.h"
#include "tb/output/sweep/study/plan.h"
#include "tb/output/sweep/study/study_file.h"
#include "tb/tests/support/shell.h"

namespace nandscope::tb {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* good_trace = "1000,hm,0,Read,4096,4096,100\n2000,hm,0,Write,0,16384,100\n";

/// Every file under the folder but the drafts of a process that was killed.
std::map<fs::path, std::string> files_of(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (fs::is_regular_file(path) && path.extension() != ".part")
      files[path.lexically_relative(folder)] = contents(path);
  }
  return files;
}

std::string point_file(const std::string& folder, std::size_t point) {
  const std::string id = Json::parse(contents(folder + "/sweep.json"))["points"][point]["id"];
  return folder + "/points/" + id + ".json";
}

class Sweep : public ShellTest {
 protected:
  int sweep(const std::string& options) {
    return shell("\"$N\" sweep --set workload.requests=300 " + options);
  }

  /// Sends the signal once the first of 12 points is done, and resumes.
  void break_and_resume(const std::string& signal, int status) {
    const std::string command =
        "\"$N\" sweep --set workload.requests=20000 --vary workload.seed=1..12 --out ";
    ASSERT_EQ(shell(command + "whole"), 0);
    EXPECT_EQ(shell(command + "broken --jobs 1 & until ls broken/points/*.json; do sleep 0.01; done; kill -" +
                    signal + " $!; wait $!"),
              status);
    EXPECT_FALSE(fs::exists("broken/results.csv"));
    EXPECT_EQ(shell(command + "broken"), 0);
    EXPECT_THAT(out, AllOf(Not(HasSubstr(" 12 run now")), Not(HasSubstr(" 0 run now"))));
    EXPECT_TRUE(files_of("broken") == files_of("whole"));
  }
};

TEST_F(Sweep, APointIsTheSameRunForAnyNumberOfJobs) {
  const std::string axes = "--vary config=slc,qlc --vary controller.scheme=dcs,pcs --seeds 2 ";
  ASSERT_EQ(sweep(axes + "--jobs 1 --out one"), 0) << err;
  ASSERT_EQ(sweep(axes + "--jobs 5 --out five"), 0);
  EXPECT_TRUE(files_of("one") == files_of("five"));
  shell("\"$N\" run --config qlc --set controller.scheme=pcs --set workload.requests=300 --json -");
  EXPECT_EQ(contents(point_file("one", 6)), out);
  EXPECT_EQ(Json::parse(contents("one/results.json"))[6], Json::parse(out));
}

TEST_F(Sweep, TheTableAndCsvGiveTheRatioOfTwoClosedForms) {
  // A lone read is 150 ns + tR + 30 + 190 + 150 ns + its burst: 100 us with the first tR, then 400.
  ASSERT_EQ(sweep("--set host.queue_depth=1 --set bus.rate=400 "
                  "--vary nand.t_read=89.24us,389.24us "
                  "--baseline nand.t_read=89.24us --metric iops --metric pins --out o"),
            0);
  EXPECT_THAT(out, testing::ContainsRegex("\n389.24us +2,500 +25.0% "));
  EXPECT_THAT(contents("o/results.csv"),
              AllOf(testing::StartsWith("nand.t_read,group,seed,id,error,metric,value,relative,"),
                    HasSubstr(",host.iops,2500,0.25,")));
}

TEST_F(Sweep, AnAverageLeavesOutTheFiguresThatDoNotExist) {
  Scratch::write("s.toml", R"(
    axis = [{ key = "workload.reads", values = [0, 0.5, 1] }, { key = "bus.rate", values = [400] }]
    figure = [{ title = "Mean", x = "bus.rate" }, { title = "Each", x = "workload.reads" }])");
  ASSERT_EQ(sweep("s.toml --metric write_mean --out o"), 0) << err;
  const Json results = Json::parse(contents("o/results.json"));
  const auto write_mean = [&](int point) -> double {
    return results[point]["host"]["latency_us"]["write"]["mean"];
  };
  EXPECT_THAT(out, testing::ContainsRegex("\n +400 +" + readable_time((write_mean(0) + write_mean(1)) / 2)));
  EXPECT_THAT(out, testing::ContainsRegex("\n +1 +-\n"));
}

TEST_F(Sweep, EveryNumberOfTheTableIsAMetric) {
  ASSERT_EQ(sweep("--seeds 1 --out o"), 0);
  const std::string table = contents("o/results.csv");
  const std::size_t first = table.find("capacity_bytes");
  std::string options;
  for (const auto path : absl::StrSplit(table.substr(first, table.find(",bottleneck.resource") - first), ','))
    options += " --metric " + std::string(path);
  EXPECT_EQ(sweep("--seeds 1 --out o" + options), 0) << err;
  EXPECT_THAT(out, HasSubstr("1.01 TB (937.4 GiB) "));
}

TEST(Commands, KeepAFastReadThatANewReadTimeWouldDrop) {
  EXPECT_EQ(run_command_line(load_config({}, {"nand.t_read=90us"})), "nandscope run --set nand.t_read=90us");
  EXPECT_EQ(run_command_line(load_config({}, {"nand.t_read=90us", "nand.t_read_4k=45us"})),
            "nandscope run --set nand.t_read=90us --set nand.t_read_4k=45us");
}

TEST(Commands, NameThePresetsAndOnlyWhatDiffers) {
  const auto command = [](const std::vector<std::string>& presets, const std::vector<std::string>& settings) {
    return run_command_line(load_config(presets, settings)).substr(std::string("nandscope run ").size());
  };
  EXPECT_EQ(command({"PM9A3", "pcie5"}, {"drive.ways=4", "bus.rate=800"}),
            "--config pm9a3 --config pcie5 --set bus.rate=800");
  EXPECT_EQ(command({"pm9a3"}, {"drive.capacity=3200GB"}), "--config pm9a3 --set drive.capacity=3.2TB");
  EXPECT_EQ(command({"pm9a3"}, {"ftl.spare=20%"}), "--config pm9a3 --set ftl.spare=0.2");
  EXPECT_EQ(command({"like-hm_0"}, {"stream.reads.requests=7", "workload.seed=2"}),
            "--config like-hm_0 --set workload.seed=2 --set stream.reads.requests=7");
}

TEST(Commands, GiveBackTheConfigurationOfEveryBundledStudy) {
  for (const EmbeddedFile& file : studies()) {
    Study study = load_study(std::string(file.stem()));
    for (Axis& axis : study.axes) {
      if (&axis != &study.workloads()) axis.values = {axis.values.back()};
    }
    const Plan plan(study);
    for (std::size_t point = 0; point < plan.points(); ++point) {
      const Config config = plan.config(point);
      std::vector<std::string> presets, settings;
      for (const Layer& layer : config.layers) presets.push_back(layer.name);
      for (const Setting& change : changes_from_presets(config)) settings.push_back(change.text());
      EXPECT_EQ(to_toml(load_config(presets, settings)), to_toml(config)) << plan.label(point);
    }
  }
}

TEST_F(Sweep, OneDesignServesTwoJobs) {
  // A lone die reads a page in over 45 us, so n of them serve under n times 22,300 IOPS, and far fewer
  // writes.
  Scratch::write("r.fio", "[r]\nrw=randread\nioengine=libaio\ndirect=1\niodepth=64\nsize=1g");
  Scratch::write("w.fio", "[w]\nrw=randwrite\nbs=16k\nioengine=libaio\ndirect=1\niodepth=64\nsize=1g");
  const std::string options =
      "--set drive.channels=1 --set drive.dies=1 --set drive.planes=1 --job r.fio --job w.fio "
      "--vary drive.ways=8,1,2,4 --where 'r:iops>23k' --out o ";
  ASSERT_EQ(sweep(options), 0) << err;
  EXPECT_THAT(out, AllOf(HasSubstr("3 of 4 designs with r:iops>23k: drive.ways=2,"), HasSubstr("# w.fio")));
  const double two_ways = Json::parse(contents(point_file("o", 6)))["host"]["iops"];
  ASSERT_EQ(sweep(options + "--where 'w:iops>" + std::to_string(1.2 * two_ways) + "'"), 0) << err;
  EXPECT_THAT(out, AllOf(HasSubstr(": drive.ways=4,"), HasSubstr("8 points, 0 run now")));
}

TEST_F(Sweep, OnlyTheUsersOwnIdleKeysAreRemarkedOn) {
  const std::string study = "today --vary idea=plain --vary workload=reads --set host.warmup=0 --out o";
  ASSERT_EQ(sweep(study), 0) << err;
  EXPECT_THAT(out, Not(HasSubstr("No effect")));
  ASSERT_EQ(sweep(study + " --set trace.fit=pack"), 0) << err;
  EXPECT_THAT(out, HasSubstr("No effect without a trace: trace.fit"));
}

TEST_F(Sweep, ListGroupsEveryPresetAndShowsOneSectionOfKeys) {
  ASSERT_EQ(shell("\"$N\" list presets"), 0);
  for (const EmbeddedFile& preset : presets())
    EXPECT_THAT(out, HasSubstr("\n  " + std::string(preset.stem()) + ' '));
  ASSERT_EQ(shell("\"$N\" list presets links"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("pcie4"), Not(HasSubstr("pm9a3"))));
  ASSERT_EQ(shell("\"$N\" list keys FTL"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("\nftl.spare"), HasSubstr("\nftl.agcr.window"), Not(HasSubstr("\nbus."))));
  EXPECT_EQ(shell("\"$N\" list keys flt"), 2);
  EXPECT_THAT(err, HasSubstr("Did you mean 'ftl'?"));
  EXPECT_EQ(shell("\"$N\" list studies ics"), 2);
}

TEST_F(Sweep, KilledAndResumedEqualsUnbroken) { break_and_resume("KILL", 128 + 9); }
TEST_F(Sweep, InterruptedAndResumedEqualsUnbroken) { break_and_resume("TERM", 1); }

TEST_F(Sweep, RedoesOnlyWhatIsMissingDamagedOrChanged) {
  Scratch::write("a", good_trace);
  Scratch::write("b", good_trace);
  const auto ran = [&](const std::string& options) {
    EXPECT_EQ(sweep("--trace a --trace b --out o " + options), 0) << err;
    return std::stoi(out.substr(out.rfind("points, ") + 8));
  };
  EXPECT_EQ(ran("--vary bus.rate=400,800"), 4);
  EXPECT_EQ(ran("--vary bus.rate=800,400 --metric p99"), 0);
  EXPECT_EQ(ran("--vary bus.rate=400,666,800"), 2);
  fs::remove(point_file("o", 0));
  fs::resize_file(point_file("o", 1), 100);
  EXPECT_EQ(ran("--vary bus.rate=400,666,800"), 2);
  Scratch::write("b", std::string("3") + good_trace);
  EXPECT_EQ(ran("--vary bus.rate=400,666,800"), 3);
  EXPECT_EQ(
      shell("cp \"$N\" new && echo >> new && ./new sweep --set workload.requests=300 --trace a --out o"), 0);
  EXPECT_THAT(out, HasSubstr("1 run now"));
}

TEST_F(Sweep, AFailedPointIsReportedAndTheRestGoOn) {
  Scratch::write("a", good_trace);
  EXPECT_EQ(sweep("--trace a --vary host.warmup=0,5,1 --out o"), 1);
  EXPECT_THAT(err, HasSubstr("host.warmup=5 failed: host.warmup = 5 leaves none"));
  EXPECT_EQ(Json::parse(contents("o/results.json")).size(), 2);
  EXPECT_THAT(contents("o/results.csv"), HasSubstr("leaves none"));
  EXPECT_THAT(contents("o/report.html"), HasSubstr("leaves none"));
}

TEST_F(Sweep, APointThatTheSystemKillsIsReported) {
  EXPECT_EQ(shell("ulimit -t 1; \"$N\" sweep --vary workload.requests=1e10,10 --out o"), 1);
  EXPECT_THAT(err, HasSubstr("1e10 failed: ended by a signal"));
  EXPECT_EQ(Json::parse(contents("o/results.json")).size(), 1);
}

TEST_F(Sweep, FlagsAKeyThatChangedNothingAndAMetricThatIsNotThere) {
  EXPECT_EQ(sweep("--vary nand.t_erase=1ms,2ms --vary bus.rate=400,800 --metric flash.sneak --out o"), 1);
  EXPECT_THAT(out, AllOf(HasSubstr("nand.t_erase changed no result"), Not(HasSubstr("bus.rate changed"))));
  EXPECT_THAT(err, HasSubstr("'flash.sneaks'?"));
}

TEST_F(Sweep, FlagsAWorkloadThatIsTooLightToTellSchemesApart) {
  sweep("--vary controller.scheme=ics,wocs --set host.queue_depth=1 --out o");
  EXPECT_THAT(out, HasSubstr("hardly matters"));
  sweep("--vary controller.scheme=ics,wocs --vary host.queue_depth=1,256 --out o");
  EXPECT_THAT(out, Not(HasSubstr("hardly matters")));
}

TEST_F(Sweep, BadInputIsRefusedBeforeAnythingRuns) {
  Scratch::write("far", std::string(good_trace) + "3000,hm,0,Read,9000000000000,4096,1\n");
  Scratch::write("junk", "this is no trace\n");
  const std::pair<const char*, const char*> cases[] = {
      {"", "nothing to sweep"},
      {"icz", "'ics'"},
      {"--vary bus.rate", "no '='"},
      {"--vary bus.rate=", "no values"},
      {"--vary bus.rat=1,2", "'bus.rate'"},
      {"--vary bus.rate=400,400", "twice"},
      {"--vary bus.rate=400 --set bus.rate=800", "one key"},
      {"--vary bus.rate=400,800 --vary ftl.spare=0.1,0", "bus.rate=400, ftl.spare=0. Nothing was run"},
      {"--vary bus.rate=400,800 --baseline bus.rate=666", "400, 800"},
      {"--vary bus.rate=1..400 --vary drive.dies=1..400", "over 100,000"},
      {"--trace junk", "junk"},
      {"--trace far", "far:3: the request ends"},
      {"--trace -", "to a file"},
      {"--traces absent", "absent"},
      {"ics --jobs 0", "--jobs"},
      {"ics --metric speed", "metric"},
      {"ics -- --time=5", "--slurm"},
      {"ics --slurm -- -a 0-9", "--array=%8"},
      {"ics --where p99", "in quotes"},
      {"ics --where 'p99<5'", "no unit"},
      {"ics --where 'p99<>5ms'", "relation"},
      {"ics --where 'iop>5'", "'iops'"},
      {"ics --where 'olpt:iops>5'", "'oltp'"},
      {"--seeds 2 --where 'a:iops>5'", "this sweep has none"},
      {"ics --best flash.sneaks", "max:flash.sneaks"},
      {"--seeds 2 --metric bus_use --where 'pins<40'", "--best max:bus_use"},
  };
  for (const auto& [options, message] : cases) {
    EXPECT_EQ(sweep(std::string("--out o ") + options), 2) << options;
    EXPECT_THAT(err, HasSubstr(message)) << options;
    EXPECT_FALSE(fs::exists("o")) << options;
  }
}

TEST_F(Sweep, ASecondOneInTheFolderIsRefusedAndAnInterruptedOneLeavesNoStaleOutput) {
  ASSERT_EQ(sweep("--seeds 2 --out o"), 0);
  const std::string report = contents("o/report.html");
  EXPECT_EQ(shell("\"$N\" sweep --vary workload.requests=1e10 --out o & until grep -q 1e10 o/sweep.json; do "
                  "sleep 0.01; done; \"$N\" sweep --seeds 3 --out o; status=$?; kill $!; wait; exit $status"),
            2);
  EXPECT_THAT(err, HasSubstr("another sweep is running in o"));
  EXPECT_THAT(contents("o/sweep.json"), HasSubstr("1e10"));
  for (const char* output : {"o/report.html", "o/results.csv", "o/results.json"})
    EXPECT_FALSE(fs::exists(output));
  EXPECT_EQ(contents("o/report.html.earlier"), report);

  ASSERT_EQ(sweep("--seeds 2 --out o"), 0);
  EXPECT_THAT(out, HasSubstr(" 0 run now"));
  EXPECT_FALSE(fs::exists("o/report.html.earlier"));
}

TEST(SbatchOptions, KeepAThrottleHoweverItIsSpelt) {
  using Words = std::vector<std::string>;
  for (Words words : {Words{"--array=%4"}, {"--array", "0-99%4"}, {"-a%4"}, {"-a", "%4"}, {"--arr=1-2%4"}}) {
    words.emplace_back("--account=a");
    const SbatchOptions options(words);
    EXPECT_EQ(options.throttle, 4) << words[0];
    EXPECT_THAT(options.words, testing::ElementsAre("--account=a"));
  }
}

TEST_F(Sweep, ANoteOfManyPointsIsGivenOnce) {
  ASSERT_EQ(
      sweep("--set workload.requests=2000 --set drive.channels=1 --vary workload.rate=1k,1M,2M,3M --out o"),
      0);
  EXPECT_THAT(out,
              testing::ContainsRegex("Note: workload.rate=1M: The load is more than[^N]*such a note: 2"));
  EXPECT_THAT(out, Not(HasSubstr("rate=2M: The load")));
  EXPECT_THAT(out, HasSubstr("4 of 4 points have too few requests for p99.99"));
  for (const char* file : {"o/results.csv", "o/report.html"})
    EXPECT_THAT(contents(file), HasSubstr("The load is more"));
}

TEST_F(Sweep, TheBestPointWithinTheLimitsComesWithItsCommand) {
  // A channel has 16 pins, and 2 for each way. Each further die adds throughput.
  ASSERT_EQ(sweep("--set drive.dies=1 --vary drive.channels=1,2,4 --vary drive.ways=1,2,4 "
                  "--where 'total_pins<=48' --where 'p99 < 1s' --best iops --out o"),
            0)
      << err;
  EXPECT_THAT(
      out, HasSubstr("Best of the 6 of 9 with total_pins<=48 and p99 < 1s: drive.channels=2, drive.ways=4,"));
  const std::size_t command = out.find("nandscope run");
  EXPECT_EQ(shell("nandscope() { \"$N\" \"$@\"; }; " +
                  out.substr(command, out.find('\n', command) - command) + " --json -"),
            0);
  EXPECT_EQ(out, contents(point_file("o", 5)));
}

TEST_F(Sweep, CompareGivesTheKeysThatDifferAndTheFiguresThatMoved) {
  // A lone read is 150 ns + tR + 30 + 190 + 150 ns + its burst: 100 us with the first tR, then 400.
  const std::string lone = "--set host.queue_depth=1 --set bus.rate=400 ";
  run(lone + "--set nand.t_read=89.24us --json a");
  run(lone + "--set nand.t_read=389.24us --set bus.ac.t_whr=1us --json b");
  ASSERT_EQ(shell("\"$N\" compare a b"), 0) << err;
  EXPECT_THAT(out, AllOf(testing::ContainsRegex(
                             "^Keys +a +b\n  nand.t_read +89240ns +389240ns\n  bus.ac.t_whr +80ns +1us\n\n"),
                         testing::ContainsRegex("host.iops +10,000 +2,500 +-75.0%"),
                         testing::ContainsRegex("read.mean +100.0 us +400.0 us +4 times"),
                         HasSubstr("b: No effect"), Not(HasSubstr("host.requests"))));
  EXPECT_EQ(shell("cat a | \"$N\" compare /dev/stdin a"), 0);
  EXPECT_EQ(out, "No key differs.\n\nNo figure moved.\n");

  Scratch::write("cut", contents("a").substr(0, 5000));
  Scratch::write("list", '[' + contents("a") + ']');
  const std::pair<std::string, const char*> cases[] = {{"a", "B.json is missing"},
                                                       {"a absent", "cannot read absent"},
                                                       {"a cut", "cut is not the whole result"},
                                                       {"list a", "points/ID.json"},
                                                       {"a .", "not the whole result"}};
  for (const auto& [files, message] : cases) {
    EXPECT_EQ(shell("\"$N\" compare " + files), 2) << files;
    EXPECT_THAT(err, HasSubstr(message));
  }
}

TEST_F(Sweep, KeepsWhatItDidNotWrite) {
  Scratch::write("results.csv", "mine");
  EXPECT_EQ(sweep("--seeds 2 --out ."), 2);
  Scratch::write("sweep.json", R"({"nandscope_sweep": 2})");
  EXPECT_EQ(sweep("--seeds 2 --out ."), 2);
  EXPECT_THAT(err, HasSubstr("format 2"));
  EXPECT_EQ(contents("results.csv"), "mine");
}

TEST_F(Sweep, AFailedWriteLeavesTheEarlierOutputsWhole) {
  ASSERT_EQ(sweep("--seeds 2 --out o"), 0);
  const auto before = files_of("o");
  EXPECT_EQ(shell("ulimit -f 100; \"$N\" sweep --set workload.requests=300 --seeds 2 --metric p99 --out o"),
            1);
  EXPECT_THAT(err, HasSubstr("cannot write o/report.html"));
  EXPECT_TRUE(files_of("o") == before);
}

TEST_F(Sweep, AFileNameStaysTextInTheCsvAndThePage) {
  const std::string name = "=1+1 'a' \"b\",<script>$(touch x)@SCRIPT@";
  Scratch::write(name, good_trace);
  ASSERT_EQ(sweep(shell_line({"--trace", name}) + " --out o"), 0) << err;
  EXPECT_THAT(contents("o/results.csv"), HasSubstr("\n\"'=1+1 'a' \"\"b\"\",<script>$(touch x)@SCRIPT@\","));
  EXPECT_THAT(contents("o/report.html"),
              AllOf(HasSubstr("\\u003cscript>$(touch x)@SCRIPT@"), Not(HasSubstr("<script>$"))));
}

TEST_F(Sweep, TheFilesOfACapturesCpusAreOneTrace) {
  fs::create_directory("captures");
  for (const char* name : {"sda.blktrace.0", "sda.blktrace.1", "sdb.blktrace.0"})
    fs::copy_file(NANDSCOPE_SOURCE_DIR "/tb/tests/trace/samples/blktrace.bin", fs::path("captures") / name);
  ASSERT_EQ(shell("\"$N\" sweep --traces captures --out o"), 0) << err;
  EXPECT_THAT(contents("o/results.csv"), AllOf(HasSubstr("sda.blktrace.0"), HasSubstr("sdb.blktrace.0"),
                                               Not(HasSubstr("sda.blktrace.1"))));
}

TEST_F(Sweep, AJobFileIsAWorkloadWhoseKeysCanBeVaried) {
  Scratch::write("two.fio", "[global]\nsize=1m\n[a]\nrw=write\n[b]\nstonewall\nnumjobs=2");
  ASSERT_EQ(shell("\"$N\" sweep --job two.fio --vary workload.size=4KiB,64KiB --out o"), 0) << err;
  std::vector<int> requests;
  for (const auto& point : fs::directory_iterator("o/points")) {
    if (point.path().extension() == ".json")
      requests.push_back(Json::parse(contents(point.path()))["host"]["requests"]);
  }
  EXPECT_THAT(requests, testing::UnorderedElementsAre(3 * 256, 3 * 16));
  Scratch::write("t", good_trace);
  EXPECT_EQ(shell("\"$N\" sweep --trace t --set stream.a.seed=2 --out o"), 2);
  EXPECT_THAT(err, HasSubstr("stream.a.trace"));
}

TEST_F(Sweep, TheCommandInARunsReportRepeatsIt) {
  const std::string name = "it's $(a) \"trace\"";
  Scratch::write(name, good_trace);
  Scratch::write("c.toml", "[stream.same]\n[stream.log]\ntrace = ''\nrequests = 50\nsize = '8KiB'");
  ASSERT_EQ(shell("\"$N\" run --config mlc --config pcie4 --config c.toml --json first --report page " +
                  shell_line({"--set", "workload.trace=" + name})),
            0)
      << err;
  const std::string page = contents("page");
  const std::size_t begin = page.find("{\"result\"");
  const std::string command = Json::parse(page.substr(begin, page.find("</script>") - begin))["command"];
  fs::remove("c.toml");
  EXPECT_EQ(shell("nandscope() { \"$N\" \"$@\"; }; " + command + " --json -"), 0) << err;
  EXPECT_EQ(out, contents("first"));
}

}  // namespace
}  // namespace nandscope::tb
