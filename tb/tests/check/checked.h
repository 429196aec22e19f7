#pragma once

#include <set>

#include "tb/check/vcd/waveform_check.h"
#include "tb/config/config.h"

namespace nandscope::tb {

/// What the checker makes of a file.
struct Checked {
  /// `settings` go on top of those in the header, or of `onfi` timing.
  explicit Checked(const std::string& path, const std::vector<std::string>& settings = {},
                   WaveformCheck check = {}) {
    VcdReader vcd(path);
    Config config;
    for (const std::string& setting : vcd.settings().value_or(std::vector<std::string>{"bus.timing=onfi"})) {
      apply_setting(config, setting);
    }
    for (const std::string& setting : settings) apply_setting(config, setting);
    check.on_command = [&](Time time, const std::string& where, std::string_view text) {
      times.push_back(time);
      listing.push_back(where + ' ' + std::string(text.substr(text.find_first_not_of(' '))));
    };
    check.on_finding = [&](const Finding& finding, const std::string& where) {
      rules.insert(name_of(finding.rule));
      findings.push_back(in_ns(finding.place.time) + ' ' + where + ' ' + name_of(finding.rule) + ": " +
                         finding.detail);
    };
    traffic = check.run(vcd, config.hardware).traffic;
  }

  Traffic traffic;
  std::set<std::string> rules;
  std::vector<std::string> findings;
  std::vector<std::string> listing;
  std::vector<Time> times;  ///< Of the listing's lines.
};

}  // namespace nandscope::tb
