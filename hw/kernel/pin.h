#pragma once

#include <systemc>

#include <functional>

namespace nandscope::hw {

/// A one-bit signal. To a testbench it is an ordinary sc_signal. The model itself follows it through level()
/// and listen(), within the instant, so that a change costs no delta cycle.
class Pin : public sc_core::sc_signal<bool, sc_core::SC_UNCHECKED_WRITERS> {
 public:
  explicit Pin(const char* name, bool rest = true) : sc_signal(name, rest) {}

  bool level() const { return m_new_val; }

  /// Replaces any earlier listener. Unlike a process, it also hears a pulse of no length.
  void listen(std::function<void(bool level)> listener) { listener_ = std::move(listener); }

  void write(const bool& value) final {
    if (value == level()) return;
    if (watched_) {
      sc_signal::write(value);
    } else {
      m_cur_val = m_new_val = value;  // No process can wait on this signal, so the update phase has no work.
    }
    if (listener_) listener_(value);
  }

  const sc_core::sc_event& default_event() const final { return value_changed_event(); }
  const sc_core::sc_event& value_changed_event() const final {
    return watch(sc_signal::value_changed_event());
  }
  const sc_core::sc_event& posedge_event() const final { return watch(sc_signal::posedge_event()); }
  const sc_core::sc_event& negedge_event() const final { return watch(sc_signal::negedge_event()); }

 private:
  const sc_core::sc_event& watch(const sc_core::sc_event& event) const {
    watched_ = true;
    return event;
  }

  mutable bool watched_ = false;
  std::function<void(bool)> listener_;
};

using PinPort = sc_core::sc_port<Pin>;
using PinPorts = sc_core::sc_port<Pin, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;

}  // namespace nandscope::hw
