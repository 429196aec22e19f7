// For .ci/rtl: the calls that steer the SystemC module, and its transactions.
#include <nandscope_sc.h>

using namespace sc_core;

int sc_main(int /*argc*/, char** /*argv*/) {
  sc_signal<bool> low, high("high", true), cle, we_n("we_n", true), rb_n;
  sc_signal<std::uint32_t> to_part, from_part;
  nandscope::Nand flash("flash", "slc-1g sdr0 part.stop=true");
  flash(low, cle, low, we_n, high, high, rb_n, to_part, from_part);
  int opcode = -1;
  flash.on_transaction = [&](const NandscopeTransaction& transaction) { opcode = transaction.opcode; };

  flash.write_page(3, {1, 2});
  flash.flip_bit(3, 1, 0);
  flash.mark_bad(64);
  const bool cells = flash.read_page(3).at(1) == 3 && flash.read_byte(64, 2048) == 0;

  for (const bool level : {true, false, true}) {
    cle = true;
    to_part = 0xff;
    we_n = level;
    sc_start(1, SC_US);
  }
  const bool resetting = !rb_n && opcode == 0xff;
  flash.power_off();
  sc_start(1, SC_NS);
  return cells && resetting && rb_n ? 0 : 1;
}
