// One-bit wires. To everyone else they are ordinary signals and ports. The model follows its own within the
// instant, so that an edge costs no delta cycle and the order of an instant stays the timeline's.
#pragma once

#include <systemc>

#include <functional>

#include "hw/kernel/timeline.h"

namespace nandscope::hw {

using Signal = sc_core::sc_signal_in_if<bool>;
using Listener = std::function<void(bool level)>;

/// A signal that the model drives. Reading it, tracing it or waiting on it counts as Timeline::watch().
class Pin : public sc_core::sc_signal<bool, sc_core::SC_UNCHECKED_WRITERS> {
 public:
  Pin(const char* name, Timeline& timeline, bool rest = true)
      : sc_signal(name, rest), level_(rest), timeline_(timeline) {}

  // For the model.
  bool level() const { return level_; }
  void drive(bool high) {
    if (high == level()) return;
    sc_signal::write(level_ = high);
    if (listener_) listener_(high);
  }

  // For everyone else.
  const bool& read() const final;
  bool event() const final;
  const sc_core::sc_event& value_changed_event() const final;
  const sc_core::sc_event& posedge_event() const final;
  const sc_core::sc_event& negedge_event() const final;
  /// An error, as is any second driver of a signal.
  void write(const bool& value) final;

 private:
  friend class PinIn;

  bool level_;  // The signal has it a delta cycle later.
  Listener listener_;
  Timeline& timeline_;
};

/// An input of the model. It takes any signal.
class PinIn : public sc_core::sc_in<bool> {
 public:
  explicit PinIn(const char* name) : sc_in(name) {}

  bool level() const { return pin_ ? pin_->level() : read(); }
  /// Calls `listener` with each change. For a module's end_of_elaboration().
  void listen(const Listener& listener);

 private:
  void end_of_elaboration() override;

  Pin* pin_ = nullptr;  // Null if the signal is not the model's.
};

}  // namespace nandscope::hw
