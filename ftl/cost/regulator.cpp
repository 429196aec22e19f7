#include "ftl/cost/regulator.h"

#include "hw/base/require.h"

namespace nandscope::ftl {

void require_steps(const Setup& setup, const std::string& setting) {
  require(setup.hardware.nand.ispp.enabled,
          "{} needs a NAND whose program step sets its times; "
          "set nand.ispp.enabled = true, or use the preset agcr",
          setting);
  require(setup.word_line == 1,
          "{} chooses a step for each page, but nand.one_pass programs a word line with one; "
          "turn nand.one_pass off",
          setting);
  require(setup.program_units == 1 && setup.units_per_entry == 1 && !setup.superblocks,
          "{} chooses a step for each of the host's pages; leave ftl.mapping_unit at the page size, and "
          "ftl.superblock at \"plane\"",
          setting);
}

Regulator::Regulator(Context& context, const PageMap& map, Dispatcher& dispatcher, PageStore& store,
                     std::unique_ptr<CostPolicy> policy)
    : context_(context), map_(map), dispatcher_(dispatcher), store_(store), policy_(std::move(policy)) {
  dispatcher.before_programs([this](PageCommand& program) { set_step(program); });
}

void Regulator::on_access(Lpn lpn, bool writes) {
  ++context_.counters.host_accesses;
  policy_->on_access(lpn, writes);
  if (!writes && policy_->wants_rewrite(lpn) && listed_.insert(lpn).second) wanted_.push_back(lpn);
}

void Regulator::set_step(PageCommand& program) {
  if (!program.jobs || program.jobs->lpn >= context_.host_units) return;
  const hw::DieId die = context_.die_of(program.place.plane);
  bool contended = false;
  for (std::uint32_t plane = 0; plane < context_.geometry.planes; ++plane) {
    const PlaneQueues& queues = dispatcher_.waiting(context_.plane_of(die, plane));
    contended |= !queues.reads.empty() || !queues.programs.empty();
  }
  program.step = policy_->step(*program.jobs, contended);
}

void Regulator::count(const PageCommand& command) {
  if (!command.jobs) return;
  const Job& job = *command.jobs;
  if (job.rewrite || job.lpn >= context_.host_units) return;
  const auto step = static_cast<std::size_t>(command.step);
  if (job.task == Task::read) ++context_.counters.reads_by_step[step];
  if (job.task == Task::write && job.op == hw::Op::program) ++context_.counters.writes_by_step[step];
}

void Regulator::set_idle(bool idle) {
  idle_ = idle;
  rewrite_next();
}

void Regulator::rewrite_next() {
  while (idle_ && !rewriting_ && !wanted_.empty()) {
    const Lpn lpn = wanted_.front();
    wanted_.pop_front();
    listed_.erase(lpn);
    const PageMap::Entry entry = map_[lpn];
    if (!entry.in_flash() || map_.locked(lpn) || !policy_->wants_rewrite(lpn)) continue;
    // A write of no bytes: the store reads the page and programs it as it was.
    Job& job = context_.background_job(Task::write, lpn, this);
    job.rewrite = rewriting_ = true;
    store_.submit(job);
  }
}

void Regulator::on_done(const Job& /*job*/, std::uint32_t /*unit*/) {
  ++context_.counters.rewrites;
  rewriting_ = false;
  rewrite_next();
}

}  // namespace nandscope::ftl
