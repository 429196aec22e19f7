#pragma once

#include <array>

#include "hw/controller/controller.h"

namespace nandscope::hw {

/// The controller of a channel with a separate command/address bus. Commands, polls and the next burst's
/// opening go out while data flows, as long as they end before the packet that closes the burst.
class ScaController final : public Controller {
 public:
  ScaController(const sc_core::sc_module_name& name, Board& board, std::uint16_t channel);

 private:
  /// A sequencer's phase on its way through opening, burst and closing.
  struct Passage {
    Sequencer* sequencer = nullptr;
    Phase phase;
    Time not_before = 0;
  };

  void on_response(Phase& phase) override;
  void decide();
  void phase_ended(Phase& phase);
  bool carrying() const override;
  void attend(Time time) override;

  bool send_next(Time deadline);
  void send_piece(const Passage& passage, Opening opening, Closing closing, Time deadline);
  bool start_burst();
  void poll(Time deadline);
  bool has_rested(const Sequencer* sequencer);
  void command_ended(Phase& phase);
  void finish(Passage& passage, const Phase& last_piece);

  Outgoing control_;
  Outgoing data_;
  Passage command_;  // A phase without data.
  // A burst moves through these three, which swap their passages.
  std::array<Passage, 3> bursts_;
  Passage* staged_ = &bursts_[0];       // The next.
  Passage* flowing_ = &bursts_[1];      // On DQ.
  Passage* closing_ = &bursts_[2];      // A program whose data is in.
  bool opened_ = false;                 // The opening of staged_ has gone out.
  std::vector<Time> plane_busy_until_;  // By seat. The die's tDBSY holds neither bus.
};

}  // namespace nandscope::hw
