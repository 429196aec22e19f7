#pragma once

#include "ftl/config.h"
#include "ftl/core/divisor.h"

namespace nandscope::ftl {

/// A plane's number in the whole drive, die by die.
using PlaneId = Index<struct PlaneIdKind>;
/// A block's number in the whole drive. Blocks of equal number in their planes are neighbours, so a lightly
/// used drive touches little of any table.
using BlockId = Index<struct BlockIdKind, std::uint64_t>;
/// A physical page number, block by block.
using Ppn = Index<struct PpnKind, std::uint64_t>;

inline constexpr PlaneId no_plane{~std::uint32_t{0}};

struct Place {
  BlockId id;
  PlaneId plane;
  std::uint32_t block = 0;  ///< Within the plane.
  std::uint32_t page = 0;
};

/// Both configurations, and the figures that follow from them.
struct Setup {
  Setup(hw::Config hardware_config, Config ftl_config);

  hw::Config hardware;
  Config config;
  hw::Geometry geometry;

  std::uint32_t planes;     ///< In the whole drive.
  std::uint32_t word_line;  ///< Pages of one block that are programmed together.
  std::uint64_t host_pages;
  std::uint64_t prefill_pages;
  std::uint32_t entries_per_map_page;
  std::uint64_t logical_pages;  ///< The host's pages, then the pages of the map if it lives in flash.

  std::uint32_t good_blocks;     ///< Per plane, from the factory.
  std::uint32_t reserve_blocks;  ///< Free blocks of each plane that only collection may open.
  std::uint64_t collect_at;      ///< Collection starts when a plane has this few free blocks.

  Divisor by_planes, by_planes_per_die, by_pages, by_page_size;

  /// The most valid pages with which a plane of so many good blocks can always be collected.
  std::uint64_t quota(std::uint32_t blocks) const;
  /// Whether collecting a full block with so many valid pages frees anything.
  bool gainful(std::uint32_t valid) const { return valid + word_line <= geometry.pages; }

  hw::DieId die_of(PlaneId plane) const {
    return hw::DieId{static_cast<std::uint32_t>(by_planes_per_die.divide(plane).quotient)};
  }
  PlaneId plane_of(hw::DieId die, std::uint32_t plane) const {
    return PlaneId{die * geometry.planes + plane};
  }
  Place place(PlaneId plane, std::uint32_t block, std::uint32_t page = 0) const {
    return {BlockId{std::uint64_t{block} * planes + plane}, plane, block, page};
  }
  Place place(Ppn ppn) const {
    const auto [id, page] = by_pages.divide(ppn);
    const auto [block, plane] = by_planes.divide(id);
    return {BlockId{id}, PlaneId{plane}, static_cast<std::uint32_t>(block), page};
  }
  Ppn ppn(const Place& at) const { return Ppn{at.id * geometry.pages + at.page}; }
  hw::Row row(const Place& at) const {
    return {by_planes_per_die.divide(at.plane).remainder, at.block, at.page};
  }

  /// Throws an InputError that names `setting` unless the drive has multi-plane commands.
  void require_multiplane(const char* setting) const;

  /// Such as "channel 0 way 1 die 2 plane 0", for messages.
  std::string name(PlaneId plane) const;
};

}  // namespace nandscope::ftl
