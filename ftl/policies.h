// The tables of names behind `ftl.allocation`, `ftl.scheduler`, `ftl.gc` and `ftl.cost`.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace nandscope::ftl {

class Allocator;
class CostPolicy;
class Scheduler;
class VictimPolicy;
struct Setup;

template <class Policy>
struct PolicyRow {
  std::string name;
  std::string summary;
  /// May throw an InputError to refuse a configuration. The setup outlives the policy.
  std::function<std::unique_ptr<Policy>(const Setup& setup)> make;
};

template <class Policy>
using PolicyTable = std::vector<PolicyRow<Policy>>;

/// Null if no row has the name. A later row hides an earlier one.
template <class Policy>
const PolicyRow<Policy>* find_policy(const PolicyTable<Policy>& table, const std::string& name) {
  for (auto row = table.rbegin(); row != table.rend(); ++row) {
    if (row->name == name) return &*row;
  }
  return nullptr;
}

/// Starts with the built-in policies. To add your own, append a row and pass the value to the drive.
struct Policies {
  Policies();

  PolicyTable<Allocator> allocation;
  PolicyTable<Scheduler> scheduler;
  PolicyTable<VictimPolicy> gc;
  PolicyTable<CostPolicy> cost;
};

}  // namespace nandscope::ftl
