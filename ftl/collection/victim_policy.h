#pragma once

#include <memory>

#include "ftl/space/victim_policy.h"

namespace nandscope::ftl {

/// A base for policies that look through the candidates.
class ListedCandidates : public VictimPolicy {
 public:
  explicit ListedCandidates(const Setup& /*setup*/) {}

  void add(const Candidate& candidate) override {
    if (position_.size() <= candidate.entry) position_.resize(candidate.entry + 1);
    position_[candidate.entry] = static_cast<std::uint32_t>(list_.size());
    list_.push_back(candidate);
  }
  void update(const Candidate& candidate) override { list_[position_[candidate.entry]] = candidate; }
  void remove(const Candidate& candidate) override {
    position_[list_.back().entry] = position_[candidate.entry];
    list_[position_[candidate.entry]] = list_.back();
    list_.pop_back();
  }

 protected:
  const std::vector<Candidate>& candidates() const { return list_; }
  const Candidate& listed(std::uint32_t entry) const { return list_[position_[entry]]; }

 private:
  std::vector<Candidate> list_;
  std::vector<std::uint32_t> position_;
};

std::unique_ptr<VictimPolicy> make_greedy(const Setup& setup);
std::unique_ptr<VictimPolicy> make_cost_benefit(const Setup& setup);
std::unique_ptr<VictimPolicy> make_oldest_first(const Setup& setup);
std::unique_ptr<VictimPolicy> make_d_choices(const Setup& setup);

}  // namespace nandscope::ftl
