// The live parts and `check` on their dump find the same violations, at the same times.
#include <gmock/gmock.h>

#include "hw/base/random.h"
#include "tb/tests/part/host.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::tb {
namespace {

/// One command of the host. Each of its steps goes wrong with the chance `faults`.
void play(PinHost& host, Random& random, double faults) {
  const auto faulty = [&] { return random.chance(faults); };
  const auto finish = [&](std::uint8_t opcode) {
    host.command(faulty() ? 0x42 : opcode);
    if (!faulty()) host.await_line();
  };
  const auto open = [&](std::uint8_t opcode, std::uint32_t row) {
    host.command(opcode)
        .address(faulty() ? 526 : 0, 2)
        .address(row, faulty() ? 2 + 2 * static_cast<int>(random.below(2)) : 3);
  };
  const auto read = [&] {
    if (faulty()) host.drive(PinByte{0xa5});
    host.read(4);
    host.drive(std::nullopt);
  };
  host.wait(faulty() ? 10 * ns : 1 * us);
  host.enable(random.chance(0.5) ? "01" : "10");
  host.half_cycle = faulty() ? static_cast<Time>(1 + random.below(60)) * ns : 100 * ns;
  host.turn_round = faulty() ? static_cast<Time>(1 + random.below(150)) * ns : 600 * ns;
  const std::uint32_t row = PinHost::row(random.below(2), random.below(2), 0, random.below(2));
  switch (random.below(6)) {
    case 0:
      if (!faulty()) host.erase(row);
      open(0x80, row + faulty());
      host.write({static_cast<int>(random.below(256)), faulty() ? undefined : 2});
      return finish(0x10);
    case 1:
    case 2:
      open(0x00, row);
      if (!faulty()) finish(0x30);
      return read();
    case 3: host.command(0x90).address(0, 1); return read();
    case 4: return finish(0xff);
    default:
      host.command(0x70);
      if (faulty()) host.enable("00");
      host.status_byte();
  }
}

class PartVerdict : public testing::TestWithParam<int> {};

TEST_P(PartVerdict, IsThatOfCheckOnTheDump) {
  const int seed = GetParam();
  const bool legal = seed < 4;
  const std::string config = std::array{"sdr0", "bus.rate=100", "sdr5", "sdr3"}[seed % 4] +
                             std::string(" drive.dies=2 nand.programs_per_page=1");
  Random random(seed);
  PinHost host(config, 2);
  for (int command = 0; command < 120; ++command) play(host, random, legal ? 0 : 0.08);
  host.wait(1 * ms);
  host.part.finish();

  const Scratch scratch;
  VcdReader vcd(Scratch::write("pins.vcd", host.dump()));
  std::set<std::pair<Time, std::string>> checked;
  WaveformCheck check;
  check.on_finding = [&](const Finding& finding, const std::string&) {
    checked.emplace(finding.site.time, name_of(finding.rule));
  };
  const Config part = PartConfig(PinHost::words(config)).prepare(check);
  check.run(vcd, part);

  EXPECT_THAT(host.broken_at, testing::ContainerEq(checked));
  const std::set<std::string> rules(host.broken.begin(), host.broken.end());
  EXPECT_TRUE(legal ? rules.empty() : rules.size() >= 5) << testing::PrintToString(rules);
}

INSTANTIATE_TEST_SUITE_P(Seeds, PartVerdict, testing::Range(0, 24));

}  // namespace
}  // namespace nandscope::tb
