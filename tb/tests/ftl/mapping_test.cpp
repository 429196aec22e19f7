// Addresses, partial pages, ordering, TRIM, prefill and the refusal of bad configurations.
#include <gmock/gmock.h>

#include <set>

#include "tb/tests/ftl/rig.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::ftl {
namespace {

using hw::Op;
using testing::HasSubstr;

Config roomy() {
  Config config;
  config.spare = 0.25;
  return config;
}

TEST(Divisor, IsExact) {
  Random random(1);
  for (int round = 0; round < 20000; ++round) {
    const auto divisor = static_cast<std::uint32_t>(1 + (random.next() >> (33 + random.below(31))));
    for (const std::uint64_t number :
         {random.next() >> random.below(64), ~std::uint64_t{0}, std::uint64_t{divisor}}) {
      const auto [quotient, remainder] = Divisor(divisor).divide(number);
      ASSERT_EQ(quotient, number / divisor);
      ASSERT_EQ(remainder, number % divisor);
    }
  }
}

TEST(Allocation, TheFirstLetterChangesFastest) {
  hw::Config hardware = tiny();
  hardware.geometry = {2, 3, 5, 7, 16, 8, page};
  Policies policies;
  policies.allocation.resize(24);  // The static orders come first.
  for (const auto& row : policies.allocation) {
    Config config = roomy();
    config.allocation = row.name;
    Rig rig(hardware, config);
    rig.keep_log = true;
    std::map<char, std::uint32_t> odometer;
    const std::map<char, std::uint32_t> counts{{'C', 2}, {'W', 3}, {'D', 5}, {'P', 7}};
    for (std::uint64_t lpn = 0; lpn < 220; ++lpn) {
      rig.wait_for(lpn % 2 ? rig.write(lpn) : rig.read(lpn));
      const hw::Command& last = rig.log.back();
      ASSERT_THAT(
          (std::array<std::uint32_t, 4>{last.die.channel, last.die.way, last.die.die, last.row.plane}),
          testing::ElementsAre(odometer['C'], odometer['W'], odometer['D'], odometer['P']))
          << row.name;
      for (const char level : row.name) {
        if ((odometer[level] = (odometer[level] + 1) % counts.at(level))) break;
      }
    }
  }
}

TEST(Alignment, PartialWritesReadTheOldPage) {
  Rig rig(tiny(), roomy());
  const auto& sector = rig.send(RequestOp::write, 512, 512);
  rig.drain();
  EXPECT_EQ(sector.latency(), 550 * us);
  EXPECT_EQ(sector.times.array, 550 * us);
  EXPECT_EQ(rig.stats().rmw_reads, 1);
  rig.send(RequestOp::write, 4 * page + 2 * KiB, page);
  rig.write(9);
  const auto& empty = rig.send(RequestOp::write, 100, 0);
  rig.drain();
  EXPECT_EQ(empty.latency(), 0);
  EXPECT_EQ(rig.stats().rmw_reads, 3);
  EXPECT_EQ(rig.stats().prefilled_pages, 3);
  EXPECT_EQ(rig.stats().host_page_writes, 4);
  EXPECT_EQ(rig.stats().write_amplification(), 4.0 * page / (512 + 2 * page));
  rig.verify();
}

TEST(Alignment, AReadMovesOnlyTheBytesAskedFor) {
  Rig rig(tiny(), roomy());
  rig.keep_log = true;
  rig.wait_for(rig.send(RequestOp::read, page - 512, 1536));
  ASSERT_EQ(rig.log.size(), 2);
  EXPECT_EQ(std::pair(rig.log[0].column, rig.log[0].bytes), std::pair(3584U, 512U));
  EXPECT_EQ(std::pair(rig.log[1].column, rig.log[1].bytes), std::pair(0U, 1024U));
}

TEST(Addresses, NothingWraps) {
  Rig rig(tiny(), roomy());
  const std::uint64_t end = capacity(tiny(), roomy());
  EXPECT_EQ(end, 96 * page);
  const std::uint64_t top = ~std::uint64_t{0};
  for (const auto& [offset, bytes] : {std::pair(end, 512UL), {end - 512, 1024}, {top, 2}, {512, top}}) {
    Request request;
    request.offset = offset;
    request.bytes = bytes;
    EXPECT_FALSE(rig.ftl.accept(request, 0));
  }
  rig.send(RequestOp::write, end - 512, 512);
  rig.verify();
}

TEST(Addresses, MoreThanTwoToThe32Pages) {
  hw::Config hardware = tiny();
  hardware.geometry = {8, 8, 4, 4, 8192, 1024, page};
  Rig rig(hardware, {});
  ASSERT_GT(rig.host_pages(), std::uint64_t{1} << 32);
  const std::uint64_t last = rig.host_pages() - 1;
  for (const std::uint64_t lpn : {last, last - (std::uint64_t{1} << 32)}) rig.write(lpn);
  const auto& read = rig.read(last);
  rig.drain();
  EXPECT_EQ(read.tags.at(0), Edit::of_write(1, Lpn{last}, true).add);
}

TEST(Ordering, RequestsForOnePageTakeEffectAsSent) {
  Rig rig(tiny(), roomy());
  const auto& before = rig.read(3);
  rig.write(3);
  const auto& after = rig.read(3);
  rig.send(RequestOp::write, 3 * page, 512);
  const auto& patched = rig.read(3);
  rig.trim(3);
  const auto& trimmed = rig.read(3);
  rig.drain();
  EXPECT_EQ((std::set{before.tags[0], after.tags[0], patched.tags[0], trimmed.tags[0]}).size(), 4);
}

TEST(Ordering, ABrokenMapShows) {
  Rig rig(tiny(), roomy());
  rig.wait_for(rig.write(0, 2));
  rig.ftl.swap_mapping(Lpn{1}, Lpn{2});
  for (std::uint64_t lpn = 0; lpn < 4; ++lpn) rig.read(lpn);
  rig.drain();
  EXPECT_EQ(std::exchange(rig.host.mismatches, 0), 2);
}

TEST(Trim, TrimmedPagesReadAsZerosWithoutTheFlash) {
  Rig rig(tiny(), roomy());
  rig.write(0, 4);
  rig.send(RequestOp::trim, 512, 3 * page);
  rig.drain();
  EXPECT_EQ(rig.stats().trimmed_pages, 2);
  EXPECT_EQ(rig.stats().valid_pages, 2);
  const auto& read = rig.read(1, 2);
  rig.send(RequestOp::write, page, 512);
  rig.drain();
  EXPECT_THAT(read.tags, testing::ElementsAre(zeros_tag, zeros_tag));
  EXPECT_EQ(rig.count(Op::read), 0);
  rig.verify();
}

TEST(Trim, TrimmedPagesAreNotMoved) {
  Config config = roomy();
  config.precondition = true;
  Rig rig(tiny(), config);
  rig.trim(0, rig.host_pages());
  rig.write(0, rig.host_pages());
  rig.verify();
  EXPECT_GT(rig.stats().gc_blocks, 8);
  EXPECT_EQ(rig.stats().gc_page_moves, 0);
}

TEST(Prefill, TheMappedCountIsExact) {
  hw::Config hardware = tiny();
  hardware.geometry = {3, 1, 1, 1, 50, 8, page};
  for (const bool precondition : {false, true}) {
    for (const std::uint64_t percent : {0, 1, 50, 99, 100}) {
      Config config = roomy();
      config.prefill = static_cast<double>(percent) / 100;
      config.precondition = precondition;
      config.keep_first_reads = true;
      Rig rig(hardware, config);
      const std::uint64_t expected = precondition && percent == 0 ? 900 : 9 * percent;
      EXPECT_EQ(rig.stats().valid_pages, expected);
      EXPECT_EQ(rig.stats().prefilled_pages, expected);
      rig.verify();
      EXPECT_EQ(rig.stats().valid_pages, 900);
    }
  }
}

TEST(FirstTouch, ReadsGoToFlashAndOnlyTheFirstTakesRoom) {
  Rig rig(tiny(), roomy());
  rig.read(0, rig.host_pages());
  rig.drain();
  EXPECT_EQ(rig.count(hw::Op::read), rig.host_pages());
  EXPECT_EQ(rig.stats().valid_pages, 1);
}

TEST(FirstTouch, WorksInAPlaneThatIsCollecting) {
  Config config;
  config.keep_first_reads = true;
  config.spare = least_spare(tiny(), config);
  Rig rig(tiny(), config);
  for (std::uint64_t lpn = 20; lpn < rig.host_pages(); ++lpn) {
    rig.write_randomly(30, 20);
    rig.read(lpn);
  }
  rig.verify();
  EXPECT_EQ(rig.stats().prefilled_pages, rig.host_pages() - 20);
}

std::string verdict(const hw::Config& hardware, const Config& config) {
  return tb::refusal([&] { validate(hardware, config); });
}

TEST(Validation, NamesTheLeastSpare) {
  // One free block, one open block and a page: 17 of 128.
  EXPECT_DOUBLE_EQ(least_spare(tiny(), {}), 0.1329);
  Config config;
  config.spare = 0.1329;
  EXPECT_EQ(capacity(tiny(), config), 110 * page);
  config.spare = 17.0 / 128;
  EXPECT_EQ(verdict(tiny(), config), "(accepted)");
  config.spare = 16.0 / 128;
  EXPECT_THAT(verdict(tiny(), config), HasSubstr("the minimum is 0.1329"));
  EXPECT_EQ(verdict({}, {}), "(accepted)");
}

TEST(Validation, NamesTheKey) {
  const std::pair<const char*, void (*)(hw::Config&, Config&)> cases[] = {
      {"ftl.gc = \"best\"", [](hw::Config&, Config& config) { config.gc = "best"; }},
      {"ftl.allocation", [](hw::Config&, Config& config) { config.allocation = "CWDD"; }},
      {"ftl.spare", [](hw::Config&, Config& config) { config.spare = 1; }},
      {"ftl.gc_free_blocks", [](hw::Config&, Config& config) { config.gc_free_blocks = 0; }},
      {"ftl.gc_free_blocks", [](hw::Config&, Config& config) { config.gc_free_blocks = ~0U; }},
      {"ftl.write_buffer", [](hw::Config&, Config& config) { config.write_buffer = KiB; }},
      {"ftl.copyback",
       [](hw::Config& hardware, Config& config) { hardware.nand.one_pass = config.copyback = true; }},
      {"planes need",
       [](hw::Config& hardware, Config&) {
         hardware.geometry.channels = 512;
         hardware.geometry.planes = 65535;
         hardware.geometry.blocks = hardware.geometry.pages = 16;
       }},
  };
  for (const auto& [words, spoil] : cases) {
    hw::Config hardware;
    Config config;
    spoil(hardware, config);
    EXPECT_THAT(verdict(hardware, config), HasSubstr(words));
  }
}

}  // namespace
}  // namespace nandscope::ftl
