// The generator, the histogram, the time series and the scoreboard, each alone.
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <map>
#include <numeric>

#include "tb/monitors/stats/histogram.h"
#include "tb/monitors/stats/time_series.h"
#include "tb/stimulus/host/scoreboard.h"

namespace nandscope::tb {
namespace {

using ftl::RequestOp;

TEST(Histogram, QuantilesAreWithinAThousandthOfTheSortedValues) {
  Random random(3);
  for (const std::size_t count : {1, 2, 100, 20000}) {
    Histogram halves[2];
    std::vector<Time> values(count);
    for (Time& value : values) {
      value = static_cast<Time>(random.next() >> (1 + random.below(63)));
      halves[random.below(2)].add(value);
    }
    halves[0].merge(halves[1]);
    std::sort(values.begin(), values.end());
    EXPECT_EQ(halves[0].max(), values.back());
    for (std::size_t parts = 1; parts <= 10000; parts += 101) {
      const auto exact = static_cast<double>(values[divide_up<std::size_t>(count * parts, 10000) - 1]);
      EXPECT_NEAR(halves[0].quantile(parts / 1e4), exact, exact / 1000) << parts << " of " << count;
    }
  }
}

TEST(TimeSeries, StaysSmallAndLosesNothing) {
  TimeSeries series;
  Transaction read;
  read.bytes = 1000;
  for (read.end = ms; read.end <= 100 * second; read.end += ms) {
    read.start = read.end - 30 * us;
    series.add(read);
  }
  const Json json = series.json();
  EXPECT_GT(json["iops"].size(), TimeSeries::most_bins / 2);
  EXPECT_LE(json["iops"].size(), TimeSeries::most_bins);
  for (const double iops : json["iops"]) EXPECT_NEAR(iops, 1000, 20);
  for (const double rate : json["read_mb_per_s"]) EXPECT_NEAR(rate, 1, 0.02);
  for (const double latency : json["mean_latency_us"]) EXPECT_EQ(latency, 30);
}

class ScoreboardTest : public testing::Test {
 protected:
  static constexpr std::uint32_t page = 1536;  // Not a power of two.

  Transaction send(RequestOp op, std::uint64_t offset, std::uint64_t bytes) {
    Transaction transaction;
    transaction.op = op;
    transaction.id = next_id_++;
    transaction.offset = offset;
    transaction.bytes = bytes;
    board_.on_start(transaction);
    return transaction;
  }

  bool accepts(Transaction read, std::vector<hw::Tag> tags) {
    const std::uint64_t before = board_.mismatches();
    read.tags = std::move(tags);
    board_.on_finish(read, 0);
    return board_.mismatches() == before;
  }

  static hw::Tag initial(std::uint64_t number) { return ftl::initial_tag(ftl::Lpn{number}); }

 private:
  static hw::Config hardware() {
    hw::Config config;
    config.geometry.page_size = page;
    return config;
  }

  Scoreboard board_{hardware(), {}};
  std::uint64_t next_id_ = 0;
};

TEST_F(ScoreboardTest, AReadMustSeeWhatWasThereWhenItWasSent) {
  const Transaction early = send(RequestOp::read, page, page);
  send(RequestOp::write, page, page);
  const Transaction late = send(RequestOp::read, page, page);
  const hw::Tag written = ftl::Edit::of_write(1, ftl::Lpn{1}, true).applied_to(0);
  EXPECT_TRUE(accepts(early, {initial(1)}));
  EXPECT_FALSE(accepts(early, {written}));
  EXPECT_TRUE(accepts(late, {written}));
  EXPECT_FALSE(accepts(late, {initial(1)}));
}

TEST_F(ScoreboardTest, ATrimDropsOnlyWholePagesAndOrderMatters) {
  send(RequestOp::trim, 512, 2 * page);
  const Transaction read = send(RequestOp::read, 0, 3 * page);
  EXPECT_TRUE(accepts(read, {initial(0), ftl::zeros_tag, initial(2)}));
  EXPECT_FALSE(accepts(read, {initial(2), ftl::zeros_tag, initial(0)}));
  EXPECT_FALSE(accepts(send(RequestOp::read, page, page), {}));
}

}  // namespace
}  // namespace nandscope::tb
