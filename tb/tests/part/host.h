#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <set>

#include "tb/rtl/part/part.h"

namespace nandscope::tb {

/// What a byte on DQ reads as if it is x or z.
inline constexpr int undefined = -1;
using Values = std::vector<int>;

/// A patient host on a channel of parts, under any interface. Its cycles are slow enough for any timing mode.
class PinHost {
  Neighbour::All channel_;
  std::deque<Part> parts_;

 public:
  /// Powers the parts on and resets them, and leaves the first enabled. `config` goes on top of a small SLC
  /// part of 2 planes x 16 blocks x 32 pages.
  explicit PinHost(const std::string& config, int parts = 1);
  static std::string words(const std::string& config);

  /// The row address of this part.
  static std::uint32_t row(std::uint32_t plane, std::uint32_t block, std::uint32_t page,
                           std::uint32_t die = 0) {
    return die << 10 | block << 6 | plane << 5 | page;
  }

  void wait(Time time);
  /// Returns how long the line stayed low from the last rising edge of WE#.
  Time await_line();
  void set(char Levels::*pin, char level);
  /// A level for each part's CE#.
  void enable(const std::string& levels);
  void drive(std::optional<PinByte> byte);
  /// The parts see what has been set at the next wait, or at this.
  void step();

  PinHost& command(std::uint8_t opcode);
  PinHost& address(std::uint64_t value, int cycles);
  PinHost& open(std::uint8_t opcode, std::uint32_t row, std::uint32_t column = 0) {
    return command(opcode).address(column, 2).address(row, 3);
  }
  PinHost& write(const Values& bytes);
  Values read(std::size_t count);
  /// Status, ID, parameters and features, which cross a DDR bus twice each.
  Values read_slowly(std::size_t count);
  /// Waits until it has taken effect.
  void set_feature(int feature, const Values& bytes);
  Time confirm(std::uint8_t opcode) { return command(opcode).await_line(); }

  int status_byte();
  int status() { return command(0x70).status_byte(); }
  int status_of(std::uint32_t row) { return command(0x78).address(row, 3).status_byte(); }
  /// These two return the status.
  int program(std::uint32_t row, const Values& bytes, std::uint32_t column = 0);
  int erase(std::uint32_t row);
  Values read_page(std::uint32_t row, std::size_t count, std::uint32_t column = 0);

  int dq() const { return value_of(wires_.dq); }
  const Levels& wires() const { return wires_; }
  /// All that has been on the wires, as a VCD.
  std::string dump() const;

  std::vector<std::string> broken;  ///< The names of the rules.
  std::set<std::pair<Time, std::string>> broken_at;
  Part& part;  ///< The first.
  bool ddr, clocked = false;
  bool differential = false;  ///< It drives the complements of RE# and DQS.
  int burst_die = 0;          ///< Under SCA.
  Time half_cycle = 100 * ns;
  Time turn_round = 600 * ns;  ///< Longer than tADL, tCCS, tWHR and tRHW.
  Time now = 0;

 private:
  Part& add_parts(const std::string& config, int count);
  Levels resolve() const;
  void latch(char Levels::*kind, PinByte byte);
  /// Under SCA. Returns the byte that was on CA.
  int packet(unsigned header, std::optional<std::uint8_t> body);
  /// One cycle of the clocked NV-DDR, with CLE and ALE both at this level. Calls `at_edge` before each edge.
  void tick(char level, const std::function<void(bool rising)>& at_edge = {});
  void write_clocked(const Values& bytes);
  Values read_clocked(std::size_t count);
  void exit_burst(char Levels::*strobe, char at_rest);

  bool sca_;
  Levels pins_, wires_;
  std::string changes_;
  std::vector<std::string> dumped_;
  Time latched_ = 0;
};

}  // namespace nandscope::tb
