#pragma once

#include <systemc>

#include <functional>

namespace nandscope::hw {

/// A one-bit signal that rests high. To a testbench it is an ordinary sc_signal. The model itself follows it
/// through level() and listen(), within the instant, so that a change costs no delta cycle.
class Pin : public sc_core::sc_signal<bool, sc_core::SC_UNCHECKED_WRITERS> {
 public:
  explicit Pin(const char* name, bool rest = true) : sc_signal(name, rest) {}

  bool level() const { return m_new_val; }

  /// Replaces any earlier listener.
  void listen(std::function<void(bool level)> listener) { listener_ = std::move(listener); }

  void write(const bool& value) final {
    if (value == level()) return;
    sc_signal::write(value);
    if (listener_) listener_(value);
  }

 private:
  std::function<void(bool)> listener_;
};

using PinPort = sc_core::sc_port<Pin>;
using PinPorts = sc_core::sc_port<Pin, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;

}  // namespace nandscope::hw
