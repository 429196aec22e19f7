#pragma once

#include <absl/container/flat_hash_set.h>

#include "ftl/cost/cost_policy.h"
#include "ftl/mapping/page_store.h"

namespace nandscope::ftl {

/// Carries out a cost policy: it sets the step of each program, and rewrites pages while the host is quiet.
/// Rewrites go one at a time, so a request that ends the quiet finds at most one die busy with them.
class Regulator final : JobClient {
 public:
  Regulator(Context& context, const PageMap& map, Dispatcher& dispatcher, PageStore& store,
            std::unique_ptr<CostPolicy> policy);

  CostPolicy& policy() const { return *policy_; }

  /// A page of a host's read or write is about to start.
  void on_access(Lpn lpn, bool writes);
  /// Counts a command that has finished.
  void count(const PageCommand& command);

  bool has_rewrites() const { return !wanted_.empty(); }
  void set_idle(bool idle);

 private:
  void set_step(PageCommand& program);
  void rewrite_next();
  void on_done(const Job& job, std::uint32_t unit) override;

  Context& context_;
  const PageMap& map_;
  const Dispatcher& dispatcher_;
  PageStore& store_;
  std::unique_ptr<CostPolicy> policy_;
  std::deque<Lpn> wanted_;
  absl::flat_hash_set<std::uint64_t> listed_;  // The same pages.
  bool idle_ = false;
  bool rewriting_ = false;
};

}  // namespace nandscope::ftl
