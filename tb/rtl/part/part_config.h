#pragma once

#include <string_view>
#include <vector>

#include "tb/monitors/decode/vcd/waveform_check.h"
#include "tb/rtl/part/options.h"

namespace nandscope::tb {

using Bytes = std::vector<std::uint8_t>;

struct PartConfig {
  /// Takes presets and files in order, and KEY=VALUE words on top of them. Throws an InputError.
  /// In the names of the part's own files, %m stands for `instance`.
  explicit PartConfig(std::string_view words, const std::string& instance = "part");

  /// Makes `check` judge a dump of this part's pins as the part itself does. Returns what to run it with.
  Config prepare(WaveformCheck& check) const;

  /// With the spare area.
  std::uint32_t page_bytes() const { return hardware.geometry.page_size + hw::spare_bytes(hardware); }
  hw::DieId die(std::uint32_t lun) const { return hw::DieId{options.way * hardware.geometry.dies + lun}; }

  hw::Config hardware;  ///< Of a channel whose last way is the part.
  PartOptions options;
  bool separate_command_bus;
  bool small_pages;
  Bytes id;
  RuleSet rules;
};

}  // namespace nandscope::tb
