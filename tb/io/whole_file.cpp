#include "tb/io/whole_file.h"

#include <fstream>
#include <sstream>

#include "tb/io/output_file.h"

namespace nandscope::tb {

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void write_file(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace nandscope::tb
