#pragma once

#include "hw/config.h"
#include "tb/io/output_set.h"
#include "tb/wave/options.h"
#include "tb/wave/vcd_writer.h"

namespace nandscope::tb {

/// What the viewer opens on.
struct View {
  Interval shown;
  std::uint32_t channel;
  std::optional<std::uint32_t> first_way = std::nullopt;
};

/// A VCD's GTKWave save file, and the folder of filters that give names to its codes.
class SaveFile {
 public:
  SaveFile(const std::string& vcd_path, OutputSet& outputs);

  void write(const std::vector<VcdWriter::Variable>& variables, const hw::Config& config, const View& view,
             const std::vector<Time>& markers);

 private:
  void write_filters() const;

  std::string vcd_path_;
  OutputFile& file_;
};

}  // namespace nandscope::tb
