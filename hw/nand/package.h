#pragma once

#include "hw/nand/die.h"

namespace nandscope::hw {

/// The dies of one way. A phase reaches a die only if its CE# is low.
class Package : public sc_core::sc_module, Target<Phase> {
 public:
  Package(const sc_core::sc_module_name& name, Timeline& timeline, const Config& config, const Probe& probe,
          std::uint16_t channel, std::uint16_t way);

  TargetSocket<Phase> socket{"socket"};
  sc_core::sc_vector<PinPort> ce_n{"ce_n"};  ///< One per die; the dies of a target share a signal.
  sc_core::sc_vector<Die> dies{"die"};

 private:
  /// What a die's ports are bound to, without the steps through each port.
  struct Bond {
    Forward<Phase>* die;
    const Pin* ce_n;
  };

  void end_of_elaboration() override;
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;

  const Probe& probe_;
  bool program_clears_siblings_;
  std::vector<Bond> bonds_;
  sc_core::sc_vector<InitiatorSocket<Phase>> to_dies_{"to_die"};
  Initiator<Phase> no_backward_path_;
};

}  // namespace nandscope::hw
