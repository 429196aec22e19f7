#include "ftl/config.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "ftl/cost/cost_policy.h"
#include "ftl/space/prefill.h"
#include "hw/base/require.h"

namespace nandscope::ftl {
namespace {

/// Making the policy gives it the chance to refuse the configuration.
template <class Policy>
void check_policy(const char* key, const std::string& name, const PolicyTable<Policy>& table,
                  const Setup& setup) {
  std::vector<std::string_view> names;
  for (const PolicyRow<Policy>& row : table) names.push_back(row.name);
  const PolicyRow<Policy>* row = find_policy(table, name);
  require(row != nullptr, "{} = \"{}\" is not a policy; choose one of {}", key, name, fmt::join(names, ", "));
  row->make(setup);
}

void check_ranges(const hw::Config& hardware, const Config& config) {
  require(config.spare >= 0 && config.spare < 1, "ftl.spare = {} must be a share below 1, such as 0.07",
          config.spare);
  require(config.prefill >= 0 && config.prefill <= 1, "ftl.prefill = {} must be a share from 0 to 1",
          config.prefill);
  require(config.gc_free_blocks > 0,
          "ftl.gc_free_blocks must be at least 1: collection needs a block to move pages to");
  require(config.gc_choices > 0 && config.gc_choices <= 65536, "ftl.gc_choices = {} must be from 1 to 65536",
          config.gc_choices);
  require(config.agcr.window > 0 && config.agcr.window <= AgcrConfig::max_window,
          "ftl.agcr.window = {} must be from 1 to {}", config.agcr.window, AgcrConfig::max_window);
  require(config.rewrite_after > 0, "ftl.rewrite_after must be above 0");
  require(
      config.initial_cost == hw::IsppStep::medium || hardware.nand.ispp.enabled,
      "ftl.initial_cost has no effect on this NAND; set nand.ispp.enabled = true, or use the preset agcr");
  require(config.max_overtakes > 0, "ftl.max_overtakes must be at least 1");
  require(!config.gc_idle_after || config.gc_idle_free_blocks > config.gc_free_blocks,
          "ftl.gc_idle_free_blocks = {} leaves nothing to do in idle time; "
          "raise it above ftl.gc_free_blocks = {}",
          config.gc_idle_free_blocks, config.gc_free_blocks);
  require(
      !config.copyback || !hardware.nand.one_pass,
      "ftl.copyback moves single pages, but nand.one_pass programs whole word lines; turn one of them off");
  for (const auto& [key, bytes] :
       {std::pair("ftl.write_buffer", config.write_buffer), {"ftl.map_cache", config.map_cache}}) {
    require(bytes == 0 || bytes >= hardware.geometry.page_size,
            "{} = {}B holds no page; give 0 or at least drive.page_size = {}B", key, bytes,
            hardware.geometry.page_size);
  }
}

void check_spare(const Setup& setup) {
  require(setup.host_pages > 0, "ftl.spare = {} leaves the host no page; lower it", setup.config.spare);
  const std::uint64_t room = setup.quota(setup.good_blocks) * setup.planes;
  if (setup.logical_pages <= room) return;

  const std::uint64_t map_pages =
      setup.config.map_cache ? divide_up<std::uint64_t>(room, setup.entries_per_map_page + 1) : 0;
  require(room > map_pages,
          "drive.blocks = {} leaves no room for data with ftl.gc_free_blocks = {}; "
          "raise the first or lower the second",
          setup.geometry.blocks, setup.config.gc_free_blocks);
  const double least =
      1 - static_cast<double>(room - map_pages) / static_cast<double>(setup.geometry.total_pages());
  throw InputError(fmt::format(
      "ftl.spare = {} is too little for garbage collection: "
      "the minimum is {} with drive.blocks = {} and ftl.gc_free_blocks = {}",
      setup.config.spare, std::ceil(least * 1e4) / 1e4, setup.geometry.blocks, setup.config.gc_free_blocks));
}

}  // namespace

void check_memory(const hw::Config& hardware, const Config& config, std::uint64_t limit, const char* holder) {
  constexpr std::uint64_t plane_bytes = 400;  // Its queues and open blocks, from the start.
  const Setup setup(hardware, config);
  const std::uint64_t idle = setup.planes * plane_bytes, prefill = prefill_bytes(setup);
  if (idle + prefill <= limit) return;
  const double needed = static_cast<double>(idle + prefill) / GiB, present = static_cast<double>(limit) / GiB;
  require(prefill > idle, "{} planes need {:.2f} GiB of memory, and {} has {:.2f} GiB; lower drive.planes",
          setup.planes, needed, holder, present);
  throw InputError(
      fmt::format("{} needs {:.2f} GiB of memory for this drive, and {} has {:.2f} GiB; "
                  "lower drive.blocks or ftl.prefill",
                  config.precondition ? "ftl.precondition" : "ftl.prefill", needed, holder, present));
}

std::uint64_t address_space(const hw::Config& hardware, const Config& config) {
  // A page is in the map three times at most, and has a tag in its die and one with whoever checks the data.
  const Setup setup(hardware, config);
  const std::uint64_t page_bytes = 3 * PageMap::entry_bytes(setup) + 2 * sizeof(hw::Tag);
  constexpr std::uint64_t all_else = 256 * MiB;
  return setup.geometry.total_pages() * (page_bytes + page_bytes / 8) + all_else;
}

void validate(const hw::Config& hardware, const Config& config, const Policies& policies) {
  hw::validate(hardware);
  check_ranges(hardware, config);
  // First, as policies have tables too.
  check_memory(hardware, config, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), "the machine");
  const Setup setup(hardware, config);
  check_policy("ftl.allocation", config.allocation, policies.allocation, setup);
  check_policy("ftl.scheduler", config.scheduler, policies.scheduler, setup);
  check_policy("ftl.gc", config.gc, policies.gc, setup);
  check_policy("ftl.cost", config.cost, policies.cost, setup);
  check_spare(setup);
}

std::uint64_t capacity(const hw::Config& hardware, const Config& config) {
  return Setup(hardware, config).host_pages * hardware.geometry.page_size;
}

}  // namespace nandscope::ftl
