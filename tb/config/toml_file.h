// TOML as a source of settings, for configuration files and for files that hold some among other things.
#pragma once

#include <toml++/toml.h>

#include "tb/config/config.h"
#include "tb/io/embedded.h"

namespace nandscope::tb {

/// Parses the built-in file with that stem, or else the file at that path. `kind` is a word such as "preset".
toml::table load_toml(const std::string& name_or_path, const std::vector<EmbeddedFile>& built_in,
                      std::string_view kind);

/// Sets each key in the table, at any depth. Errors give the file and line.
void apply_table(Config& config, const toml::table& table);

/// A value as `--set` would take it.
std::string text_of(const toml::node& value);

/// `file:line`
std::string place_of(const toml::source_region& region);

}  // namespace nandscope::tb
