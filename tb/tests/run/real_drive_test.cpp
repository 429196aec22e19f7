// What users do first with the presets of real drives.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "tb/tests/run/apart.h"
#include "tb/tests/support/shell.h"

namespace nandscope::tb {
namespace {

TEST(Preconditioned, TheFirstWritesWaitNoLongerThanLaterOnes) {
  const auto longest_wait = [](const char* warmup) {
    const Settings load{"ftl.precondition=true", "workload.reads=0", "workload.requests=24000", warmup};
    return run_on("p5336", load)["host"]["latency_us"]["write"]["max"].get<double>();
  };
  EXPECT_LT(longest_wait("host.warmup=0"), 3 * longest_wait("host.warmup=18000"));
}

TEST(PowerLossProtection, LeavesAFlushNothingToDo) {
  const Settings log{"workload.reads=0", "workload.pattern=sequential", "workload.flush_every=1",
                     "host.queue_depth=1", "workload.requests=240"};
  for (const char* drive : {"p3700", "pm9a3", "9550", "p5336"}) {
    Json result = run_on(drive, log);
    EXPECT_GT(result["host"]["iops"], 30'000) << drive;
    EXPECT_EQ(result["ftl"]["padding_pages"], 0) << drive;
  }
  // Without it, each pair of a write and a flush takes a program.
  Json exposed = run_on("pm9a3", log + Settings{"ftl.power_loss_protection=false"});
  EXPECT_LT(exposed["host"]["iops"], 2 / 1199e-6);
}

TEST(LostData, CountsAsFailedAndNotAsVerified) {
  Json result =
      run_with({"nand.read_retry_rate=0.5", "controller.max_read_retries=1", "workload.requests=4000"});
  const double failed = result["host"]["failed"];
  EXPECT_NEAR(failed, 4000 * 0.5 * 0.5, 100);
  EXPECT_EQ(result["checks"]["reads_verified"], 4000 - failed);
}

class PeakMemory : public ShellTest {
 protected:
  /// The peak of a run, in MiB.
  double peak(const std::string& options) {
    EXPECT_EQ(shell("\"$N\" run --config pm9a3 " + options), 0) << err;
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
  }
};

TEST_F(PeakMemory, ReadingOrTrimmingWhatWasNeverWrittenTakesNone) {
  const double at_rest = peak("--set workload.requests=1000");
  EXPECT_LT(peak("--set workload.requests=100000"), at_rest + 10);
  EXPECT_LT(peak("--set workload.trims=1 --set workload.pattern=sequential --set workload.size=1GiB "
                 "--set workload.volume=100%"),
            at_rest + 10);
}

}  // namespace
}  // namespace nandscope::tb
