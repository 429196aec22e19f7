#include "ftl/scheduling/scheduler.h"

namespace nandscope::ftl {
namespace {

/// Reads go first, until a die's oldest program has been passed Config::max_overtakes times.
class ReadFirst : public Scheduler {
 public:
  explicit ReadFirst(const Setup& setup)
      : limit_(setup.config.max_overtakes), overtakes_(setup.geometry.total_dies()) {}

  void choose(Operation& next) override {
    Job* read = next.oldest_read();
    Job* program = next.oldest_program();
    std::uint32_t& overtakes = overtakes_[next.die()];
    const bool program_is_older = program && (!read || program->order < read->order);
    if (program_is_older && (!read || overtakes >= limit_)) {
      overtakes = 0;
      next.add_with_partners(*program);
    } else if (read) {
      overtakes += program_is_older;
      next.add_with_partners(*read);
    }
  }

  bool reads_go_first() const override { return true; }

 private:
  std::uint32_t limit_;
  std::vector<std::uint32_t> overtakes_;
};

}  // namespace

std::unique_ptr<Scheduler> make_read_first(const Setup& setup) { return std::make_unique<ReadFirst>(setup); }

}  // namespace nandscope::ftl
