// The front end of a whole drive, against a client that submits what it is given.
#include <gmock/gmock.h>

#include "ftl/drive/drive.h"
#include "tb/config/config.h"

namespace nandscope::ftl {
namespace {

using testing::ElementsAre;

class FrontEndTest : public testing::Test, FrontEnd::Client, FrontEnd::Monitor {
 protected:
  Submission& add(RequestOp op, std::uint64_t offset, std::uint64_t bytes) {
    Submission& request = requests_.emplace_back();
    request.op = op;
    request.offset = offset;
    request.bytes = bytes;
    return request;
  }

  void run(const std::vector<std::string>& settings) {
    const tb::Config config = tb::load_config({}, settings);
    Drive drive("drive", timeline_, config.hardware, config.ftl, config.host, probe_);
    front_end_ = &drive.front_end();
    front_end_->connect(*this, {1});
    front_end_->attach(*this);
    front_end_->ring(0, 0);
    sc_core::sc_start();
    EXPECT_TRUE(front_end_->idle());
    EXPECT_EQ(drive.outstanding(), 0);
  }

  std::vector<Status> statuses;
  std::vector<Time> fetches, ends;
  std::vector<std::uint64_t> offsets_started;

 private:
  Submission* fetch(std::uint32_t queue) override {
    fetches.push_back(timeline_.now());
    front_end_->ring(queue, fetches.size() < requests_.size() ? 0 : never);
    return &requests_[fetches.size() - 1];
  }
  void complete(Submission& request) override {
    statuses.push_back(request.status);
    ends.push_back(timeline_.now());
  }
  void on_start(Submission& request) override { offsets_started.push_back(request.offset); }

  hw::Timeline timeline_{"timeline"};
  hw::Probe probe_;
  FrontEnd* front_end_ = nullptr;
  std::deque<Submission> requests_;
};

constexpr std::uint64_t beyond_the_drive = std::uint64_t{1} << 60;

TEST_F(FrontEndTest, EachRequestEndsWithItsStatus) {
  add(RequestOp::write, 0, 16 * KiB);
  add(RequestOp::read, 0, 16 * KiB);
  add(RequestOp::read, beyond_the_drive, 512);
  add(RequestOp::write, 0, 512).placement = 1;
  add(RequestOp::flush, 0, 0);
  run({"host.queue_depth=1", "nand.read_retry_rate=1"});
  EXPECT_THAT(statuses, ElementsAre(Status::success, Status::unrecovered_read, Status::out_of_range,
                                    Status::invalid_field, Status::success));
}

TEST_F(FrontEndTest, FetchesOnlyForAFreePlaceAndARefusalCrossesTheLinkTwice) {
  for (int i = 0; i < 3; ++i) add(RequestOp::read, beyond_the_drive, 512);
  run({"host.queue_depth=2", "host.link.latency=3us"});
  EXPECT_THAT(fetches, ElementsAre(0, 0, 6 * us));
  EXPECT_THAT(ends, ElementsAre(6 * us, 6 * us, 12 * us));
}

TEST_F(FrontEndTest, AScatteredRequestEndsOnceAndFailsWithAnyOfItsRanges) {
  add(RequestOp::read, 0, 1536).ranges = {{0, 512}, {beyond_the_drive, 512}, {MiB, 512}};
  run({});
  EXPECT_THAT(offsets_started, ElementsAre(0, beyond_the_drive, MiB));
  EXPECT_THAT(statuses, ElementsAre(Status::out_of_range));
}

}  // namespace
}  // namespace nandscope::ftl
