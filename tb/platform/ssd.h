// The drive as one module of a SystemC platform. docs/library.md describes it.
#pragma once

#include <tlm>

#include <memory>

#include "tb/config/config.h"
#include "tb/platform/maintenance.h"
#include "tb/stats/json.h"
#include "tb/wave/options.h"

namespace nandscope::ftl {
class Drive;
}

namespace nandscope::tb {

struct SsdOptions {
  /// Without it, the drive gives only timing and never touches a payload's data.
  bool store_bytes = true;
  /// Give it a path to get a VCD of the flash pins, and call Ssd::finish_waveform().
  WaveOptions wave;
};

/// A whole drive behind a base-protocol socket whose addresses are bytes from the drive's start.
class Ssd : public sc_core::sc_module {
 public:
  /// Takes a configuration from load_config(), and ignores its workload. Throws an InputError.
  explicit Ssd(const sc_core::sc_module_name& name, const Config& config = {},
               const SsdOptions& options = {});
  ~Ssd() override;

  tlm::tlm_target_socket<> socket{"socket"};

  std::uint64_t capacity() const;
  ftl::Drive& drive();

  /// What `nandscope run --json` gives, for all requests so far. It is `partial` while any are open.
  Json results() const;

  /// Completes the VCD, which appears only now. Returns what the user should be told, if anything.
  std::string finish_waveform();

 private:
  class Model;
  std::unique_ptr<Model> model_;
};

}  // namespace nandscope::tb
