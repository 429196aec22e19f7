// Units that travel as runs.
#include "tb/tests/ftl/rig.h"

namespace nandscope::ftl {
namespace {

/// The order CWDP, which notes the lengths of the writes that it is asked about.
class Counting : public Allocator {
 public:
  Counting(const Setup& setup, bool by_page, std::uint32_t& longest)
      : order_(make_static_order(setup, "CWDP")), by_page_(by_page), longest_(longest) {}

  PlaneId home(Lpn number) override { return order_->home(number); }
  PlaneId choose(const Job& write, const DriveView& drive) override {
    longest_ = std::max<std::uint32_t>(longest_, write.units);
    return order_->choose(write, drive);
  }
  bool goes_by_page() const override { return by_page_; }

 private:
  std::unique_ptr<Allocator> order_;
  bool by_page_;
  std::uint32_t& longest_;
};

/// When each request of a seeded mix ends. The rig checks the data.
std::vector<Time> ends_of(std::uint64_t seed, bool in_runs) {
  Random random(seed);
  hw::Config hardware = tiny();
  hardware.geometry = {2, 1, 1, 2, 24, 8, page};
  hardware.nand.program_fail_rate = 0.001;
  Config config;
  config.allocation = "counting";
  config.mapping_unit = page / 4;
  config.spare = 0.5;
  config.prefill = 1;
  config.superblock = std::array{Config::one_plane, 1U, Config::whole_drive}[seed % 3];
  config.write_buffer = (4 + random.below(30)) * page;
  config.read_ahead = 4 * page;
  std::uint32_t longest = 0;
  Policies policies;
  policies.allocation.push_back({"counting", "", [&](const Setup& setup) {
                                   return std::make_unique<Counting>(setup, in_runs, longest);
                                 }});

  Rig rig(hardware, config, policies);
  std::vector<const Rig::Sent*> sent;
  for (std::uint64_t offset = 0; sent.size() < 600;) {
    const std::uint64_t bytes = 512 * (1 + random.below(40));
    if (random.chance(0.3) || offset + bytes > rig.ftl.setup().capacity()) offset = 512 * random.below(400);
    sent.push_back(&rig.send(random.chance(0.4) ? RequestOp::read : RequestOp::write, offset, bytes));
    offset += bytes;
  }
  rig.verify();
  EXPECT_EQ(longest, in_runs ? 4 : 1);
  std::vector<Time> ends;
  ends.reserve(sent.size());
  for (const Rig::Sent* request : sent) ends.push_back(request->finished);
  return ends;
}

TEST(Runs, TakeAsLongAsSingleUnits) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed)
    EXPECT_EQ(ends_of(seed, true), ends_of(seed, false)) << seed;
}

TEST(Runs, SplitWithTheirBytesAndTags) {
  JobPool jobs(1000);
  Job& head = jobs.make(Task::read, Lpn{8}, 4, 0);
  head.column = 300;
  head.bytes = 700 + 1000 + 1000 + 50;
  head.tags = {1, 2, 3, 4};
  const Job& rest = *jobs.split(head, 1);
  EXPECT_EQ(head.extent(0, 1000), std::pair(300U, 700U));
  EXPECT_EQ(rest.lpn, 9);
  EXPECT_EQ(rest.extent(0, 1000), std::pair(0U, 1000U));
  EXPECT_EQ(rest.extent(2, 1000), std::pair(0U, 50U));
  EXPECT_EQ(rest.tags[2], 4);
  EXPECT_EQ(jobs.split(head, 1), nullptr);
}

}  // namespace
}  // namespace nandscope::ftl
