// The example's PHY, made into a SystemC module by Verilator, reads a status byte from the part.
//   verilator --sc --exe --build ../nand_phy.v -GWAYS=1 with_rtl.cpp $(nandscope rtl verilator-sc)
#include <Vnand_phy.h>
#include <nandscope_sc.h>

using namespace sc_core;

int sc_main(int /*argc*/, char** /*argv*/) {
  sc_clock clk("clk", 10, SC_NS);
  sc_signal<bool> ce_n("ce_n", true), cle, ale, we_n, re_n, rb_n, high("high", true), low;
  sc_signal<bool> reset("reset", true), start_reset, start_await, idle, ending, read_valid, dq_enable;
  sc_signal<bool> dqs_out, dqs_enable;
  sc_signal<std::uint32_t> to_part, from_part, read_data, column, zero;

  nandscope::Nand flash("flash", "slc sdr5 part.stop=true");
  flash(ce_n, cle, ale, we_n, re_n, high, rb_n, to_part, from_part);

  Vnand_phy phy("phy");
  phy.clk(clk), phy.reset(reset), phy.idle(idle), phy.ending(ending), phy.way(high), phy.leave(low);
  phy.start_reset(start_reset), phy.start_await(start_await), phy.start_status(low), phy.start_read(low);
  phy.start_erase(low), phy.start_data_in(low), phy.start_data_out(low), phy.row(zero),
      phy.first_column(zero);
  phy.column(column), phy.write_data(zero), phy.read_valid(read_valid), phy.read_data(read_data);
  phy.ce_n(ce_n), phy.cle(cle), phy.ale(ale), phy.we_n(we_n), phy.re_n(re_n);
  phy.dq_out(to_part), phy.dq_enable(dq_enable), phy.dq_in(from_part);
  phy.more_planes(low), phy.dqs_out(dqs_out), phy.dqs_enable(dqs_enable);

  const auto phase = [](sc_signal<bool>& start) {
    start = true;
    sc_start(10, SC_NS);
    start = false;
    sc_start(3, SC_US);
  };
  sc_start(55, SC_NS);
  reset = false;
  phase(start_reset);
  phase(start_await);
  const std::uint32_t during_reset = read_data;
  phase(start_await);
  std::cout << std::hex << "status " << during_reset << ", then " << read_data << '\n';
  return 0;
}
