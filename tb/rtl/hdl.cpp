#include "tb/rtl/hdl.h"

#include <cstdio>
#include <cstdlib>
#include <deque>

#include "tb/rtl/nandscope_nand.h"

namespace {

struct Adopted {
  void* part;
  std::deque<NandscopeTransaction> waiting{};
  NandscopeTransaction last{};
  long long delay = -1;
};

/// In the order of the constants in nandscope_body.vh and nandscope_nand.vhd.
enum class Call {
  violations,
  page_bytes,
  read_byte,
  write_byte,
  flip_bit,
  fail_next_program,
  fail_next_erase,
  mark_bad,
  power_off,
  power_on,
  next_transaction,  // Returns whether there was one, whose fields the rest then give.
  opcode,
  die,
  row,
  column,
  bytes,
  status,
};

constexpr long long fs_per_ps = 1000;

std::deque<Adopted>& adopted() {
  static auto& parts = *new std::deque<Adopted>;  // Still needed at exit.
  return parts;
}

void print_report(void* part) {
  if (const char* lines = nandscope_nand_report(part); *lines) std::puts(lines);
  std::fflush(stdout);
}

}  // namespace

int nandscope_hdl_adopt(void* part) {
  const auto keep = [](const NandscopeTransaction* transaction, void* entry) {
    static_cast<Adopted*>(entry)->waiting.push_back(*transaction);
  };
  nandscope_nand_on_transaction(part, keep, &adopted().emplace_back(Adopted{part}));
  return static_cast<int>(adopted().size());
}

int nandscope_hdl_call(int part, int call, int a, int b, int c) {
  Adopted& entry = adopted().at(part - 1);
  switch (static_cast<Call>(call)) {
    case Call::violations: return nandscope_nand_violations(entry.part);
    case Call::page_bytes: return nandscope_nand_page_bytes(entry.part);
    case Call::read_byte: return nandscope_nand_read_byte(entry.part, a, b);
    case Call::write_byte: return nandscope_nand_write_byte(entry.part, a, b, c);
    case Call::flip_bit: return nandscope_nand_flip_bit(entry.part, a, b, c);
    case Call::fail_next_program: return nandscope_nand_fail_next_program(entry.part, a);
    case Call::fail_next_erase: return nandscope_nand_fail_next_erase(entry.part, a);
    case Call::mark_bad: return nandscope_nand_mark_bad(entry.part, a);
    case Call::power_off: return nandscope_nand_power_off(entry.part);
    case Call::power_on: return nandscope_nand_power_on(entry.part);
    case Call::next_transaction:
      if (entry.waiting.empty()) return 0;
      entry.last = entry.waiting.front();
      entry.waiting.pop_front();
      return 1;
    case Call::opcode: return entry.last.opcode;
    case Call::die: return entry.last.die;
    case Call::row: return entry.last.row;
    case Call::column: return entry.last.column;
    case Call::bytes: return entry.last.bytes;
    case Call::status: return entry.last.status;
  }
  return -1;
}

int nandscope_vhdl_open(const char* name, const char* config) {
  const auto finish_all = [] {
    for (const Adopted& entry : adopted()) {
      nandscope_nand_finish(entry.part);
      print_report(entry.part);
    }
  };
  const int part = nandscope_hdl_adopt(nandscope_nand_open(name, config));
  if (part == 1) std::atexit(finish_all);
  return part;
}

int nandscope_vhdl_step(int part, long long now, int levels, int unknown) {
  Adopted& entry = adopted().at(part - 1);
  long long next = 0;
  const int result = nandscope_nand_step(entry.part, now / fs_per_ps, levels, unknown, &next);
  entry.delay = next < 0 ? -1 : next * fs_per_ps - now;
  if (result & nandscope_has_report) print_report(entry.part);
  return result;
}

long long nandscope_vhdl_delay(int part) { return adopted().at(part - 1).delay; }
