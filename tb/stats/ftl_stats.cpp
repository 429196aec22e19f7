#include "tb/stats/ftl_stats.h"

#include <nlohmann/json.hpp>

namespace nandscope::tb {

Json to_json(const ftl::Stats& stats) {
  Json json{{"write_amplification", stats.write_amplification()}};
  const std::pair<const char*, std::uint64_t> counts[] = {
      {"host_page_writes", stats.host_page_writes},
      {"page_programs", stats.page_programs},
      {"padding_pages", stats.padding_pages},
      {"rmw_reads", stats.rmw_reads},
      {"trimmed_pages", stats.trimmed_pages},
      {"prefilled_pages", stats.prefilled_pages},
      {"gc_blocks", stats.gc_blocks},
      {"gc_idle_blocks", stats.gc_idle_blocks},
      {"wear_blocks", stats.wear_blocks},
      {"gc_page_moves", stats.gc_page_moves},
      {"copybacks", stats.copybacks},
      {"redirected_pages", stats.redirected_pages},
      {"buffer_read_hits", stats.buffer_read_hits},
      {"buffer_write_hits", stats.buffer_write_hits},
      {"map_hits", stats.map_hits},
      {"map_misses", stats.map_misses},
      {"map_reads", stats.map_reads},
      {"map_programs", stats.map_programs},
      {"program_failures", stats.program_failures},
      {"erase_failures", stats.erase_failures},
      {"uncorrectable_reads", stats.uncorrectable_reads},
      {"valid_pages", stats.valid_pages},
      {"invalid_pages", stats.invalid_pages},
      {"free_pages", stats.free_pages},
      {"bad_pages", stats.bad_pages},
      {"factory_bad_blocks", stats.factory_bad_blocks},
      {"retired_blocks", stats.retired_blocks},
  };
  for (const auto& [name, count] : counts) json[name] = count;
  const ftl::Wear& wear = stats.wear;
  json["wear"] = {{"min", wear.min}, {"max", wear.max}, {"mean", wear.mean}, {"deviation", wear.deviation}};
  json["die_writes"] = stats.die_writes;
  return json;
}

}  // namespace nandscope::tb
