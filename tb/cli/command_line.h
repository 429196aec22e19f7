#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tb/io/located.h"

namespace nandscope::tb {

using Arguments = std::vector<std::string>;

/// One command's options and help. Each option is bound to a variable, which parse() fills.
class CommandLine {
 public:
  /// `usage` follows the program's name; `examples` are whole lines.
  CommandLine(std::string usage, std::string description, std::vector<std::string> examples);
  ~CommandLine();

  /// `name` is without its dashes. Options appear in the help in the order added.
  void option(const char* name, const char* value_name, std::string& value, const char* help);
  void option(const char* name, const char* value_name, std::vector<std::string>& values, const char* help);
  void flag(const char* name, bool& value, const char* help);
  /// The next argument that is not an option.
  void operand(const char* value_name, std::string& value, bool required);
  /// All that are left, of which there must be one.
  void operands(const char* value_name, std::vector<std::string>& values);

  /// Returns false if it printed the help instead. Throws an InputError.
  bool parse(const Arguments& arguments);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

/// `parse(text)`, with the option's name before any InputError.
template <class Parse>
auto parse_option(const char* name, const std::string& text, Parse parse) {
  return located(name, [&] { return parse(text); });
}

}  // namespace nandscope::tb
