#include "tb/config/config.h"
#include "tb/config/key_table.h"
#include "tb/io/names.h"

namespace nandscope::tb {

void add_ftl_keys(KeyTable& table, Config& config) {
  ftl::Config& ftl = config.ftl;
  const ftl::Policies& policies = config.policies;
  table.section("ftl");
  table.one_of("allocation", ftl.allocation, names_of(policies.allocation),
               "Where writes go: an order of channel, way, die and plane (the first changes fastest), "
               "or a dynamic policy");
  table.one_of("scheduler", ftl.scheduler, names_of(policies.scheduler), "The order of a die's commands");
  table.count("max_overtakes", ftl.max_overtakes, {},
              "Reads that may pass a die's oldest write, so that none starves");

  table.number("spare", ftl.spare, any_share, "The share of raw capacity hidden from the host");
  table.number("prefill", ftl.prefill, any_share, "The share of the host's capacity written beforehand");
  table.flag("precondition", ftl.precondition,
             "Start in the steady state of random writes over the prefill, or over all if that is 0");
  table.count("seed", ftl.seed, {}, "For preconditioning and d-choices");

  table.one_of("gc", ftl.gc, names_of(policies.gc), "How garbage collection picks its victim");
  table.count("gc_free_blocks", ftl.gc_free_blocks, {},
              "Collection starts when a plane has this few free blocks");
  table.count("gc_choices", ftl.gc_choices, {1, 65536}, "The blocks that d-choices draws");
  table.flag("gc_own_block", ftl.gc_own_block,
             "Moved pages get an open block of their own, apart from new data");
  table.flag("gc_yield", ftl.gc_yield, "Host reads go ahead of collection's waiting commands");
  table.time("gc_idle_after", ftl.gc_idle_after, {0, day},
             "Collect once the host has been quiet for this long; 0 for never");
  table.count("gc_idle_free_blocks", ftl.gc_idle_free_blocks, {},
              "Collection in idle time stops at this many free blocks a plane");
  table.flag("copyback", ftl.copyback, "Collection moves pages inside the die, without the bus");

  table.flag("dynamic_wear_levelling", ftl.dynamic_wear_levelling,
             "Open the least worn free block, not the one freed first");
  table.count("static_wear_gap", ftl.static_wear_gap, {},
              "Move a block that is this many erases behind its plane; 0 for never");

  table.size("write_buffer", ftl.write_buffer, {}, "RAM that takes writes ahead of the flash; 0 for none");
  table.bandwidth("buffer_bandwidth", ftl.buffer_bandwidth,
                  "Of copying writes into the buffer (assumed); 0 for no limit");
  table.size("map_cache", ftl.map_cache, {}, "The part of the page map held in RAM (DFTL); 0 for all of it");

  table.time("t_firmware", ftl.t_firmware, any_delay,
             "Processor time for each request, one request after another");
  table.time("t_ecc_decode", ftl.t_ecc_decode, any_delay, "Added to each page read from flash");
  table.time("t_ecc_encode", ftl.t_ecc_encode, any_delay, "Added before each page programmed");

  table.one_of("cost", ftl.cost, names_of(policies.cost),
               "How each program's ISPP step is chosen; see nand.ispp");
  table.choice("initial_cost", ftl.initial_cost, {"low", "medium", "high"},
               "The write cost of pages already on the drive; a low one is slow to read");
  table.time("rewrite_after", ftl.rewrite_after, {1 * ps, day},
             "The cost policy's rewrites begin once the host has been quiet for this long");

  table.section("ftl.agcr");
  table.count("window", ftl.agcr.window, {1, ftl::AgcrConfig::max_window},
              "The accesses that a page is judged by, the current one included");

  ftl::MbmConfig& mbm = ftl.mbm;
  table.section("ftl.mbm");
  table.flag("align_planes", mbm.align_planes,
             "Fill a die's planes together, lagging ones first; otherwise it takes a page at a time");
  table.flag("gc_block", mbm.gc_block,
             "Turn ftl.gc_own_block on, so that collection leaves the planes aligned");
  table.flag("balance_channels", mbm.balance_channels,
             "Channel_Max_Subs: level the channels' queues; otherwise each gets an equal share");
  table.flag("min_chips", mbm.min_chips,
             "Realign one chip, then fill the widest; otherwise chips take turns");
  table.size("read_threshold", mbm.read_threshold, {},
             "Pages under a longer read are written to dies by address; 0 for never");
}

}  // namespace nandscope::tb
