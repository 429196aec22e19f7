#include "hw/nand/package.h"

namespace nandscope::hw {

Package::Package(const sc_core::sc_module_name& name, Timeline& timeline, const Config& config,
                 const Probe& probe, std::uint16_t channel, std::uint16_t way)
    : sc_module(name), probe_(probe), program_clears_siblings_(program_clears_siblings(config)) {
  socket.bind(*this);
  dies.init(config.geometry.dies, [&](const char* die_name, std::size_t die) {
    return new Die(die_name, timeline, config, probe, {channel, way, static_cast<std::uint16_t>(die)});
  });
  ce_n.init(dies.size());
  to_dies_.init(dies.size());
  for (std::size_t die = 0; die < dies.size(); ++die) {
    to_dies_[die].bind(no_backward_path_);
    to_dies_[die].bind(dies[die].socket);
  }
}

void Package::end_of_elaboration() {
  for (std::size_t die = 0; die < dies.size(); ++die) bonds_.push_back({to_dies_[die][0], ce_n[die][0]});
}

void Package::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const auto& phase = item_of<Phase>(payload);
  const Bond& bond = bonds_[phase.die.die];
  // The CE# edges inside a run of polls exist only in the event stream, and under SCA a burst needs no CE#.
  const bool needs_enable = phase.polls.count <= 1 && phase.opening != Opening::sca_burst;
  if (needs_enable && bond.ce_n->level()) {
    return probe_.emit(Violation{phase.end, phase.die, phase.request, "not-enabled", "CE# was high"});
  }
  if (program_clears_siblings_ && phase.opening == Opening::program) {
    for (Die& die : dies) {
      if (&die != &dies[phase.die.die]) die.clear_registers();
    }
  }
  bond.die->b_transport(payload, delay);
}

}  // namespace nandscope::hw
