#include "ftl/scheduling/scheduler.h"

namespace nandscope::ftl {
namespace {

class FirstCome : public Scheduler {
 public:
  void choose(Operation& next) override {
    Job* read = next.oldest_read();
    Job* program = next.oldest_program();
    Job* first = !read || (program && program->order < read->order) ? program : read;
    if (first) next.add_with_partners(*first);
  }
};

}  // namespace

std::unique_ptr<Scheduler> make_first_come(const Setup& /*setup*/) { return std::make_unique<FirstCome>(); }

}  // namespace nandscope::ftl
