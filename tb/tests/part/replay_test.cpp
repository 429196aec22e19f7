// The host's side of our own waveforms, replayed into parts, gets the answers that the simulated dies gave.
#include <fmt/format.h>

#include <deque>
#include <map>

#include "hw/base/random.h"
#include "tb/monitors/decode/vcd/reader.h"
#include "tb/rtl/part/part.h"
#include "tb/tests/support/shell.h"

namespace nandscope::tb {
namespace {

constexpr int ways = 2;

struct Answers {
  std::vector<int> statuses;
  std::array<std::vector<Time>, ways> line_edges;
};

class Replay {
 public:
  Replay(const std::string& path, const std::string& config) : vcd_(path), levels_(vcd_.signals(), "x") {
    for (const VcdReader::Variable& variable : vcd_.variables()) {
      signals_[variable.scope.substr(variable.scope.find("ch0")) + '.' + variable.name] = variable.signal;
    }
    for (int way = 0; way < ways; ++way) {
      parts_.emplace_back(PartConfig(fmt::format("{} part.way={} part.ignore=reset-first", config, way)),
                          [this](const Finding& finding) {
                            broken.push_back(name_of(finding.rule) + (": " + finding.detail));
                          });
    }
    for (VcdReader::Event event; vcd_.next(event);) {
      if (event.kind == VcdReader::Event::Kind::value) levels_[event.signal] = event.bits;
      if (event.kind == VcdReader::Event::Kind::time && event.time > now_) end_instant(event.time);
    }
    end_instant(now_ + 1);
  }

  Answers of_dies, of_parts;
  std::vector<std::string> broken;

 private:
  const std::string& level(const std::string& pin) const { return levels_[signals_.at("ch0." + pin)]; }

  void end_instant(Time next) {
    const bool reads = level("re_n") == "0" && pins_.re_n != '0' && host_drives_;
    host_drives_ = level("cle") == "1" || (host_drives_ && !reads);
    const std::string& dq = level("dq");
    const int byte = dq.find_first_of("xz") == std::string::npos ? std::stoi(dq, nullptr, 2) : -1;
    if (level("cle") == "1" && level("we_n") == "0") opcode_ = byte;
    // Each side's answer is the first byte that it drives after RE# has fallen.
    if (reads && (opcode_ == 0x70 || opcode_ == 0x78)) dies_owe_ = parts_owe_ = true;
    if (byte >= 0 && std::exchange(dies_owe_, false)) of_dies.statuses.push_back(byte);

    pins_.cle = level("cle")[0];
    pins_.ale = level("ale")[0];
    pins_.we_n = level("we_n")[0];
    pins_.re_n = level("re_n")[0];
    pins_.wp_n = '1';
    pins_.dqs = host_drives_ && signals_.count("ch0.dqs") ? level("dqs")[0] : 'z';
    for (std::size_t bit = 0; bit < 8; ++bit)
      pins_.dq[bit] = host_drives_ && byte >= 0 ? "01"[byte >> bit & 1] : 'z';

    for (int way = 0; way < ways; ++way) {
      const std::string line =
          fmt::format("way{}.{}", way, signals_.count("ch0.way0.irq_n") ? "irq_n" : "rb_n");
      note_edge(of_dies.line_edges[way], now_, level(line) == "0");
      pins_.ce_n = level(fmt::format("way{}.ce_n", way));
      for (Time time = now_; time < next; time = parts_[way].next_change()) step(way, time);
    }
    now_ = next;
  }

  void step(int way, Time time) {
    Part& part = parts_[way];
    Levels wires = pins_;
    const DataDrive& drive = part.data();
    for (std::size_t bit = 0; bit < 8 && drive.state == DataDrive::State::valid; ++bit)
      wires.dq[bit] = "01"[drive.dq >> bit & 1];
    if (drive.strobes) wires.dqs = "01"[drive.dqs];
    part.step(time, wires);
    note_edge(of_parts.line_edges[way], time, part.line_low());
    if (drive.state == DataDrive::State::valid && std::exchange(parts_owe_, false))
      of_parts.statuses.push_back(drive.dq);
  }

  static void note_edge(std::vector<Time>& edges, Time time, bool low) {
    if (low != (edges.size() % 2 == 1)) edges.push_back(time);
  }

  VcdReader vcd_;
  std::map<std::string, std::uint32_t> signals_;
  std::vector<std::string> levels_;
  std::deque<Part> parts_;
  Levels pins_;
  Time now_ = 0;
  int opcode_ = -1;
  bool host_drives_ = true, dies_owe_ = false, parts_owe_ = false;
};

/// Legal commands for two blocks of six pages in each plane. Urgent reads go to a third, which nothing
/// writes. A block whose erase may have failed still holds its data, so another takes its place.
std::string random_commands(Random& random, int dies, bool one_pass, bool erases_fail) {
  std::string text;
  struct Block {
    std::optional<std::uint64_t> replacement;
    int next_page = 0;
  };
  std::map<std::string, Block> blocks;
  std::uint64_t time = 1;
  for (int round = 0; round < 70; ++round, time += random.below(16)) {
    const std::string die = fmt::format("0 {} {}", random.below(ways), random.below(dies));
    const std::uint64_t kind = random.below(6), slot = random.below(2), read_page = random.below(6);
    const std::uint64_t first_plane = random.below(2), planes = kind < 4 && first_plane == 0 ? 2 : 1;
    auto& [replacement, next_page] = blocks[fmt::format("{} {}", die, slot)];
    const std::uint64_t block = replacement.value_or(slot);
    const auto add = [&](const char* op, std::uint64_t in_block, std::uint64_t page, bool erases = false) {
      for (std::uint64_t plane = erases ? 0 : first_plane; plane < (erases ? 2 : first_plane + planes);
           ++plane)
        text += fmt::format("{}us {} {} {} {} {}\n", time, op, die, plane, in_block, page);
    };
    if (kind == 0) {
      add("read", block, read_page);
      add("read", block, 5 - read_page);
    } else if (kind == 4) {
      add("urgent_read", 2, read_page);
    } else if (kind == 1 || next_page > 3) {
      add("erase", block, next_page = 0, true);
      if (erases_fail) replacement = 3 + round;
    } else if (kind == 5 && !one_pass) {
      add("copy_read", 2, read_page);
      add("copy_program", block, next_page++);
    } else {
      for (int page = 0; page < 3; ++page) add("program", block, next_page++);
    }
  }
  return text;
}

class PartReplay : public ShellTest, public testing::WithParamInterface<int> {};

TEST_P(PartReplay, GivesTheSameStatusBytesAndEdges) {
  const int seed = GetParam();
  Random random(seed);
  const std::string scheme = std::array{"wocs", "ics", "pcs"}[seed % 3];
  const char* bus = seed % 2 == 0 ? std::array{"sdr2", "sdr4", "sdr5"}[random.below(3)] : "slc";
  const int dies = 1 << random.below(3);
  const bool one_pass = random.chance(0.3), erases_fail = seed >= 6;
  std::string words = fmt::format(
      "bus.timing=onfi drive.channels=1 drive.ways={} drive.dies={} drive.planes=2 drive.blocks=80 "
      "drive.pages=6 "
      "drive.page_size=512B nand.seed={} nand.bits_per_cell=3 nand.one_pass={} nand.t_read=6us,9us,7us "
      "nand.t_prog=25us nand.t_erase=60us nand.t_suspend_program=3us nand.t_suspend_erase=5us "
      "nand.t_read_variation=0.2 nand.t_prog_variation=0.2 nand.read_retry_rate=0.05 "
      "nand.program_fail_rate=0.1 "
      "nand.erase_fail_rate={} controller.scheme={} nand.ready_pin={}",
      ways, dies, seed, one_pass, erases_fail ? 0.1 : 0, scheme,
      scheme == "ics" ? "interrupt" : "ready-busy");
  for (const char* key : {"controller.cache_read", "controller.cache_program", "controller.suspend_program",
                          "controller.suspend_erase", "controller.sneak_programs", "nand.program_clear",
                          "nand.independent_planes"}) {
    words += fmt::format(" {}={}", key, random.chance(0.5));
  }
  SCOPED_TRACE(bus + (' ' + words));
  Scratch::write("test.flash", random_commands(random, dies, one_pass, erases_fail));
  ASSERT_EQ(
      shell(fmt::format("$N run --config {} $(printf -- '--set %s ' {}) --trace test.flash --format flash "
                        "--vcd-strobes --vcd run.vcd",
                        bus, words)),
      0)
      << err;

  const Replay replay("run.vcd", bus + (' ' + words));
  EXPECT_GT(replay.of_dies.statuses.size(), 50);
  EXPECT_EQ(replay.of_parts.statuses, replay.of_dies.statuses);
  for (int way = 0; way < ways; ++way) {
    EXPECT_GT(replay.of_dies.line_edges[way].size(), 10);
    EXPECT_EQ(replay.of_parts.line_edges[way], replay.of_dies.line_edges[way]);
  }
  EXPECT_EQ(replay.broken, std::vector<std::string>());
}

INSTANTIATE_TEST_SUITE_P(Seeds, PartReplay, testing::Range(0, 12));

}  // namespace
}  // namespace nandscope::tb
