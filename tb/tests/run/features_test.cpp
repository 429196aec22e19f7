// The flash's advanced commands as the FTL uses them.
#include <gtest/gtest.h>

#include "tb/tests/run/apart.h"

namespace nandscope::tb {
namespace {

const Settings pages_of_one_die{"drive.channels=1", "drive.ways=1", "drive.dies=1", "workload.size=16KiB",
                                "workload.requests=1000"};

double us_per_request(const Json& result) { return 1e6 / result["host"]["iops"].get<double>(); }

TEST(CacheCommands, ApproachOnePagePerArrayTime) {
  const Settings slow_bus = pages_of_one_die + Settings{"drive.planes=1", "bus.rate=40", "nand.t_read=500us"};
  EXPECT_NEAR(us_per_request(run_with(slow_bus + Settings{"controller.cache_read=true"})), 500 + 3, 1);
  EXPECT_NEAR(
      us_per_request(run_with(slow_bus + Settings{"controller.cache_program=true", "workload.reads=0"})),
      700 + 3, 1);
}

TEST(CacheCommands, DoNotMisleadTheTimer) {
  const Settings mix =
      pages_of_one_die + Settings{"controller.scheme=timer", "workload.reads=0.5", "workload.requests=5000"};
  EXPECT_LT(us_per_request(run_with(mix + Settings{"controller.cache_program=true"})),
            1.01 * us_per_request(run_with(mix)));
}

TEST(FirstTouch, LinesPagesUpNoMoreThanAPrefillWould) {
  // Two random pages have the same number one time in 63; sequential ones always do.
  EXPECT_LT(run_with(pages_of_one_die)["flash"]["multiplane_ops"], 2 * 1000 / 63);
  EXPECT_EQ(run_with(pages_of_one_die + Settings{"workload.pattern=sequential"})["flash"]["multiplane_ops"],
            500);
}

TEST(CacheCommands, LeaveCollectionItsPriority) {
  const Settings collecting =
      pages_of_one_die + Settings{"drive.blocks=64",    "ftl.spare=0.2",      "ftl.precondition=true",
                                  "workload.reads=0.5", "host.queue_depth=4", "workload.requests=5000"};
  const auto read_latency = [](const Json& result) {
    return result["host"]["latency_us"]["read"]["mean"].get<double>();
  };
  EXPECT_GT(read_latency(run_with(collecting + Settings{"controller.cache_program=true"})),
            0.8 * read_latency(run_with(collecting)));
}

TEST(Writes, KeepTheirAmplificationAcrossAWarmUp) {
  EXPECT_EQ(run_with(pages_of_one_die +
                     Settings{"workload.reads=0", "host.warmup=900"})["ftl"]["write_amplification"],
            1);
}

TEST(Writes, GoIntoTheBufferAtItsBandwidth) {
  const Settings buffered{"workload.reads=0", "ftl.write_buffer=1GiB", "ftl.buffer_bandwidth=2GB/s"};
  EXPECT_NEAR(run_with(pages_of_one_die + buffered)["host"]["mb_per_s"], 2000, 1e-3);
}

TEST(Writes, ToFreeDiesWaitForTheBusAndNotInAQueue) {
  Json parts =
      run_with({"drive.channels=1", "bus.rate=400", "workload.pattern=sequential", "workload.size=16KiB",
                "workload.reads=0", "workload.requests=8"})["host"]["breakdown_us"]["write"];
  EXPECT_NEAR(parts["bus_wait"], 3.5 * (0.15 + 40.96), 1e-6);
  EXPECT_NEAR(parts["queue"], 0, 1e-6);
}

TEST(Writes, CountTowardsParallelismOnEitherBus) {
  for (const std::string scheme : {"ics", "sca"}) {
    const Settings sequential{"workload.reads=0", "workload.pattern=sequential",
                              "controller.scheme=" + scheme};
    EXPECT_EQ(run_with(pages_of_one_die + sequential)["parallelism"]["plane_sharing"], 1) << scheme;
  }
}

TEST(Suspend, IsForHostReadsOnly) {
  const Settings partial_pages =
      pages_of_one_die +
      Settings{"workload.size=4KiB", "host.queue_depth=4", "drive.ways=2", "controller.suspend_program=true"};
  EXPECT_EQ(run_with(partial_pages + Settings{"workload.reads=0"})["flash"]["suspends"], 0);
  EXPECT_GT(run_with(partial_pages + Settings{"workload.reads=0.5"})["flash"]["suspends"], 0);
}

}  // namespace
}  // namespace nandscope::tb
