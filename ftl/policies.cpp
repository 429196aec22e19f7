#include "ftl/policies.h"

#include <fmt/core.h>

#include <algorithm>

#include "ftl/allocation/allocator.h"

namespace nandscope::ftl {
namespace {

PolicyTable<Allocator> static_orders() {
  const auto level = [](char letter) {
    return letter == 'C' ? "channels" : letter == 'W' ? "ways" : letter == 'D' ? "dies" : "planes";
  };
  PolicyTable<Allocator> rows;
  std::string order = "CDPW";
  do {
    rows.push_back({order,
                    fmt::format("Stripes addresses over {}, then {}, {} and {}", level(order[0]),
                                level(order[1]), level(order[2]), level(order[3])),
                    [order](const Setup& setup) { return make_static_order(setup, order); }});
  } while (std::next_permutation(order.begin(), order.end()));
  return rows;
}

}  // namespace

Policies::Policies()
    : allocation(static_orders()),
      scheduler{
          {"fifo", "Each die serves reads and programs in the order of their arrival", make_first_come},
          {"read-first", "Reads pass a waiting program, at most ftl.max_overtakes times", make_read_first},
      },
      gc{
          {"greedy", "The block with the fewest valid pages", make_greedy},
          {"cost-benefit", "The block with the most age times space freed, per page moved",
           make_cost_benefit},
          {"fifo", "The block that was filled first", make_oldest_first},
          {"d-choices", "The emptiest of ftl.gc_choices blocks drawn at random", make_d_choices},
      } {}

}  // namespace nandscope::ftl
