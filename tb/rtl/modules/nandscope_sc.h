// The pin-driven part as a SystemC module. Build with the arguments of `nandscope rtl systemc`.
#pragma once

#include <systemc>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "nandscope_nand.h"

namespace nandscope {

/// Its ports are those that `verilator --sc` makes, so DQ and DQS come apart as they do inside a chip's pads.
class Nand : public sc_core::sc_module {
 public:
  sc_core::sc_in<bool> ce_n{"ce_n"}, cle{"cle"}, ale{"ale"}, we_n{"we_n"}, re_n{"re_n"}, wp_n{"wp_n"};
  sc_core::sc_out<bool> rb_n{"rb_n"};  ///< Parts that share a line need their outputs ANDed.
  /// From the host, and to it. An output is 0 while the part does not drive it, so several may be ORed.
  sc_core::sc_in<std::uint32_t> dq_in{"dq_in"};
  sc_core::sc_out<std::uint32_t> dq_out{"dq_out"};

  template <class Level>
  using OptionalIn = sc_core::sc_port<sc_core::sc_signal_in_if<Level>, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
  template <class Level>
  using OptionalOut = sc_core::sc_port<sc_core::sc_signal_inout_if<Level>, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
  /// Under SDR these may stay unbound.
  OptionalIn<bool> dqs_in{"dqs_in"};
  OptionalOut<bool> dqs_out{"dqs_out"};
  /// For differential strobes, bind all three.
  OptionalIn<bool> re_c{"re_c"}, dqs_c_in{"dqs_c_in"};
  OptionalOut<bool> dqs_c_out{"dqs_c_out"};
  /// Under SCA the host's CA is `cle` and `ale`, and its clock `we_n`. The part answers here.
  OptionalOut<std::uint32_t> ca_out{"ca_out"};

  /// Called for each transaction, if it is set.
  std::function<void(const NandscopeTransaction&)> on_transaction;

  SC_HAS_PROCESS(Nand);
  /// `config` holds presets, files and KEY=VALUE words. A broken rule is a warning of the type "nandscope",
  /// and whatever stops the simulation is an error.
  Nand(const sc_core::sc_module_name& module_name, const std::string& config)
      : sc_module(module_name), part_(nandscope_nand_open(name(), config.c_str()), nandscope_nand_free) {
    rb_n.initialize(true);
    SC_METHOD(step);
    sensitive << ce_n << cle << ale << we_n << re_n << wp_n << dq_in << dqs_in << re_c << dqs_c_in << alarm_;
    const auto relay = [](const NandscopeTransaction* transaction, void* self) {
      if (const auto& callback = static_cast<Nand*>(self)->on_transaction) callback(*transaction);
    };
    nandscope_nand_on_transaction(part_.get(), relay, this);
  }
  Nand(const Nand&) = delete;
  Nand& operator=(const Nand&) = delete;
  ~Nand() override { finish(); }

  int violations() const { return nandscope_nand_violations(part_.get()); }

  // Control with no bus cycle: see docs/rtl-control.md. A bad argument is an error.
  int page_bytes() { return call(nandscope_nand_page_bytes); }
  int read_byte(int row, int column) { return call(nandscope_nand_read_byte, row, column); }
  void write_byte(int row, int column, int value) { call(nandscope_nand_write_byte, row, column, value); }
  std::vector<std::uint8_t> read_page(int row) {
    std::vector<std::uint8_t> bytes(page_bytes());
    call(nandscope_nand_read_page, row, bytes.data());
    return bytes;
  }
  void write_page(int row, const std::vector<std::uint8_t>& bytes) {
    call(nandscope_nand_write_page, row, bytes.data(), static_cast<int>(bytes.size()));
  }
  void flip_bit(int row, int column, int bit) { call(nandscope_nand_flip_bit, row, column, bit); }
  void fail_next_program(int row) { call(nandscope_nand_fail_next_program, row); }
  void fail_next_erase(int row) { call(nandscope_nand_fail_next_erase, row); }
  void mark_bad(int row) { call(nandscope_nand_mark_bad, row); }
  void power_off() {
    call(nandscope_nand_power_off);
    alarm_.notify(sc_core::SC_ZERO_TIME);
  }
  void power_on() {
    call(nandscope_nand_power_on);
    alarm_.notify(sc_core::SC_ZERO_TIME);
  }

 private:
  template <class Function, class... Arguments>
  int call(Function function, Arguments... arguments) {
    const int result = function(part_.get(), arguments...);
    if (result < 0) SC_REPORT_ERROR("nandscope", nandscope_nand_report(part_.get()));
    return result;
  }

  int optional_pins() const {
    const int ca = ca_out.size() ? nandscope_has_ca : 0;
    if (!re_c.size() || !dqs_c_in.size()) return ca;
    return ca | nandscope_has_complements | (re_c->read() ? nandscope_re_c : 0) |
           (dqs_c_in->read() ? nandscope_dqs_c : 0);
  }

  void end_of_simulation() override { finish(); }

  void step() {
    const sc_core::sc_time picosecond(1, sc_core::SC_PS);
    if (picosecond == sc_core::SC_ZERO_TIME)
      SC_REPORT_ERROR("nandscope", "set a time resolution of 1 ps or finer");
    const auto now = static_cast<long long>(sc_core::sc_time_stamp().value() / picosecond.value());
    const int host =
        static_cast<int>(dq_in.read() & nandscope_dq) | (dqs_in.size() && dqs_in->read() ? nandscope_dqs : 0);
    const int own = driven();
    const int levels = (host & ~own) | (result_ & own) | (wp_n ? nandscope_wp_n : 0) |
                       (re_n ? nandscope_re_n : 0) | (we_n ? nandscope_we_n : 0) | (ale ? nandscope_ale : 0) |
                       (cle ? nandscope_cle : 0) | (ce_n ? nandscope_ce_n : 0) | optional_pins();
    long long next = 0;
    result_ = nandscope_nand_step(part_.get(), now, levels, 0, &next);
    rb_n = !(result_ & nandscope_pulls_rb_n);
    dq_out = result_ & driven() & nandscope_dq;
    if (dqs_out.size()) dqs_out->write(result_ & driven() & nandscope_dqs);
    if (dqs_c_out.size()) dqs_c_out->write((result_ & nandscope_drives_dqs_c) && !(result_ & nandscope_dqs));
    if (ca_out.size()) ca_out->write((result_ & nandscope_ca) >> 26);
    if (driven() != own) {
      alarm_.notify(sc_core::SC_ZERO_TIME);  // The wires have changed hands.
    } else if (next >= 0) {
      alarm_.notify(sc_core::sc_time::from_value(next * picosecond.value()) - sc_core::sc_time_stamp());
    }
    if (!(result_ & nandscope_has_report)) return;
    const std::string lines = nandscope_nand_report(part_.get());
    if (result_ & nandscope_must_stop) {
      finish();
      SC_REPORT_ERROR("nandscope", lines.c_str());
    } else if (!lines.empty()) {
      SC_REPORT_WARNING("nandscope", lines.c_str());
    }
  }

  int driven() const {
    return (result_ & nandscope_drives_dq ? nandscope_dq : 0) |
           (result_ & nandscope_drives_dqs ? nandscope_dqs : 0);
  }

  void finish() {
    nandscope_nand_finish(part_.get());
    if (const char* lines = nandscope_nand_report(part_.get()); *lines) SC_REPORT_WARNING("nandscope", lines);
  }

  std::unique_ptr<void, void (*)(void*)> part_;
  sc_core::sc_event alarm_;
  int result_ = 0;
};

}  // namespace nandscope
