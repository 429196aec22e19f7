#include "ftl/core/setup.h"

#include <fmt/core.h>

#include "hw/base/require.h"
#include "hw/nand/cells.h"

namespace nandscope::ftl {
namespace {

/// Rounds down, but not because a decimal fraction has no exact binary form.
std::uint64_t share_of(std::uint64_t count, double share) {
  return static_cast<std::uint64_t>(static_cast<double>(count) * share * (1 + 0x1p-48));
}

/// A failure costs collection the block that it counted on, and may strike again before it has recovered.
std::uint32_t standby_blocks(const hw::NandConfig& nand) {
  return nand.program_fail_rate > 0 || nand.erase_fail_rate > 0 ? 3 : 0;
}

}  // namespace

Setup::Setup(hw::Config hardware_config, Config ftl_config)
    : hardware(std::move(hardware_config)),
      config(std::move(ftl_config)),
      geometry(hardware.geometry),
      planes(static_cast<std::uint32_t>(geometry.total_planes())),
      word_line(hardware.nand.one_pass ? hardware.nand.bits_per_cell : 1),
      host_pages(share_of(geometry.total_pages(), 1 - config.spare)),
      prefill_pages(config.precondition && config.prefill == 0 ? host_pages
                                                               : share_of(host_pages, config.prefill)),
      entries_per_map_page(std::max(1U, geometry.page_size / (geometry.total_pages() >> 32 ? 8 : 4))),
      logical_pages(host_pages +
                    (config.map_cache ? divide_up<std::uint64_t>(host_pages, entries_per_map_page) : 0)),
      good_blocks(geometry.blocks - hw::factory_bad_blocks_per_plane(hardware)),
      reserve_blocks(1 + standby_blocks(hardware.nand)),
      collect_at(std::uint64_t{config.gc_free_blocks} + standby_blocks(hardware.nand)),
      by_planes(planes),
      by_planes_per_die(geometry.planes),
      by_pages(geometry.pages),
      by_page_size(geometry.page_size) {
  config.gc_own_block |= config.allocation == "mbm" && config.mbm.gc_block;
}

// A writer is held up only when it has no open block and at most `collect_at` are free. Every other block
// is then full or open for another stream, and with fewer valid pages than this, a full one is gainful.
std::uint64_t Setup::quota(std::uint32_t blocks) const {
  const std::uint64_t not_full = collect_at + 1 + config.gc_own_block + (config.static_wear_gap > 0);
  return blocks > not_full ? (blocks - not_full) * (geometry.pages - word_line + 1) - 1 : 0;
}

void Setup::require_multiplane(const char* setting) const {
  require(
      geometry.planes > 1 && hardware.controller.multiplane,
      "{} is built on multi-plane commands; it needs drive.planes above 1 and controller.multiplane = true",
      setting);
}

std::string Setup::name(PlaneId plane) const {
  const hw::DieAddress at = geometry.address(die_of(plane));
  return fmt::format("channel {} way {} die {} plane {}", at.channel, at.way, at.die,
                     plane % geometry.planes);
}

}  // namespace nandscope::ftl
