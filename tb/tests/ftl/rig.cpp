#include "tb/tests/ftl/rig.h"

#include <algorithm>
#include <cmath>

#include "hw/base/error.h"

namespace nandscope::ftl {

using hw::Op;

hw::Config tiny() {
  hw::Config hardware;
  hardware.geometry = {1, 1, 1, 1, 16, 8, page};
  hardware.nand.t_read = {50 * us};
  hardware.nand.t_read_4k = 0;
  hardware.nand.t_prog = {500 * us};
  hardware.nand.t_erase = 3000 * us;
  return hardware;
}

// a / (a + W(-a e^-a)). A victim's valid share u solves u = e^(-a(1 - u)), and is -W / a.
double lambert_amplification(double a) {
  double valid = 0;
  for (int round = 0; round < 10000; ++round) valid = std::exp(-a * (1 - valid));
  return 1 / (1 - valid);
}

double least_spare(const hw::Config& hardware, Config config) {
  config.spare = 0;
  try {
    validate(hardware, config);
  } catch (const InputError& error) {
    const std::string message = error.what();
    const std::string lead = "the minimum is ";
    if (message.find(lead) == std::string::npos) throw;
    return std::stod(message.substr(message.find(lead) + lead.size()));
  }
  throw std::logic_error("a spare of 0 was accepted");
}

HostModel::Sent& HostModel::make(RequestOp op, std::uint64_t offset, std::uint64_t bytes, Time now) {
  Sent& request = requests_.emplace_back();
  request.op = op;
  request.id = requests_.size();
  request.offset = offset;
  request.bytes = bytes;
  request.sent = now;
  ++outstanding;
  for (std::uint64_t lpn = offset / unit_; bytes && lpn * unit_ < offset + bytes; ++lpn) {
    hw::Tag& tag = tags_.emplace(lpn, initial_tag(Lpn{lpn})).first->second;
    const bool whole = offset <= lpn * unit_ && (lpn + 1) * unit_ <= offset + bytes;
    if (op == RequestOp::read) request.expected.push_back(tag);
    if (op == RequestOp::write) tag = Edit::of_write(request.id, Lpn{lpn}, whole).applied_to(tag);
    const std::uint64_t entry = lpn * unit_ / entry_ * entry_;
    if (op == RequestOp::trim && offset <= entry && entry + entry_ <= offset + bytes) tag = zeros_tag;
  }
  return request;
}

void HostModel::finish(Request& request, Time now) {
  auto& sent = static_cast<Sent&>(request);
  EXPECT_EQ(sent.finished, never) << "request " << sent.id << " was answered twice";
  sent.finished = now;
  mismatches += sent.tags != sent.expected;
  --outstanding;
}

Rig::Rig(const hw::Config& hardware, const Config& config, const Policies& policies)
    : hardware_((validate(hardware, config, policies), hardware)),
      dies_(hardware.geometry.total_dies()),
      host(hardware, config),
      ftl(hardware, config, policies, *this) {}

Rig::~Rig() { EXPECT_EQ(host.mismatches, 0); }

hw::Cells& Rig::cells(hw::DieId die) {
  if (!dies_[die].cells) dies_[die].cells = std::make_unique<hw::Cells>(hardware_, die, store_);
  return *dies_[die].cells;
}

Rig::Sent& Rig::send(RequestOp op, std::uint64_t offset, std::uint64_t bytes, std::uint32_t placement) {
  while (host.outstanding >= depth) {
    if (!step()) throw std::logic_error("stalled: " + testing::PrintToString(ftl.waits()));
  }
  Sent& request = host.make(op, offset, bytes, now);
  request.placement = placement;
  EXPECT_TRUE(ftl.accept(request, now));
  return request;
}

void Rig::write_randomly(std::uint64_t count, std::uint64_t span) {
  const ftl::Setup& setup = ftl.setup();
  while (count--)
    send(RequestOp::write, random_.below(span ? span : setup.host_units) * setup.unit_size, setup.unit_size);
}

void Rig::send(hw::Command& command) {
  const hw::DieId id = hardware_.geometry.id(command.die);
  std::deque<hw::Command*>& commands = dies_[id].commands;
  auto position = commands.end();
  while (command.urgent && position > commands.begin() + 1 && !position[-1]->urgent) --position;
  commands.insert(position, &command);
  command.times.started = now;
  ++counts_[static_cast<std::size_t>(command.op)];
  if (const Job* job = static_cast<PageCommand&>(command).jobs; keep_log)
    log.push_back(job ? Logged{command, job->lpn, job->task} : Logged{command, {}});
  if (commands.size() == 1) begin(id);
}

void Rig::begin(hw::DieId die) {
  hw::Command& command = *dies_[die].commands.front();
  const hw::NandConfig& nand = hardware_.nand;
  const bool reads = command.op == Op::read || command.op == Op::copy_read;
  command.times.array = reads ? nand.t_read[0] : command.op == Op::erase ? nand.t_erase : nand.t_prog[0];
  ends_.emplace(now + command.times.array, die);
}

void Rig::execute(Die& die, hw::Command& command) {
  const hw::NandConfig& nand = hardware_.nand;
  if (command.op == Op::read || command.op == Op::copy_read) {
    command.tag = die.copied = die.cells->tag(command.row);
    command.step = die.cells->step(command.row);
    command.failed = fails && command.op == Op::read && fails(command);
    return;
  }
  const double rate = command.op == Op::erase ? nand.erase_fail_rate : nand.program_fail_rate;
  command.failed = fails ? fails(command) : random_.chance(rate);
  if (command.op == Op::erase) return die.cells->erase(command.row.plane, command.row.block);

  if (nand.one_pass && !command.slc) {
    if (die.word_line_left == 0) {
      std::vector<const hw::Command*> joined;
      for (const hw::Command* next : die.commands) {
        if (next->urgent) continue;
        const auto joins = [&](const hw::Command* member) { return hw::can_join(hardware_, *member, *next); };
        if (!std::all_of(joined.begin(), joined.end(), joins)) break;
        joined.push_back(next);
      }
      die.word_line_left = joined.size();
      EXPECT_EQ(die.word_line_left % nand.bits_per_cell, 0);
      die.word_line_fails = command.failed;
    }
    --die.word_line_left;
    command.failed = die.word_line_fails;
  }
  const hw::Tag tag = command.op == Op::copy_program ? die.copied : command.tag;
  EXPECT_EQ(die.cells->program(command.row, command.failed ? ~tag : tag, command.step),
            hw::Cells::Refusal::none);
}

bool Rig::step() {
  const Time end = ends_.empty() ? never : ends_.begin()->first;
  if (ftl.next_due() < end) {
    now = ftl.next_due();
    ftl.run(now);
    return true;
  }
  if (end == never) return false;
  now = end;
  const hw::DieId id = ends_.begin()->second;
  ends_.erase(ends_.begin());
  Die& die = dies_[id];
  hw::Command& command = *die.commands.front();
  execute(die, command);
  die.commands.pop_front();
  if (!die.commands.empty()) begin(id);
  ftl.complete(command, now);
  return true;
}

void Rig::wait_for(const Sent& request) {
  while (request.finished == never) ASSERT_TRUE(step());
}

void Rig::drain() {
  while (step()) continue;
  EXPECT_EQ(host.outstanding, 0);
  EXPECT_EQ(ftl.waits(), std::vector<std::string>{});
  const Stats all = stats();
  EXPECT_EQ(all.valid_pages + all.invalid_pages + all.free_pages + all.bad_pages,
            hardware_.geometry.total_pages());
}

std::vector<Logged> Rig::logged(Op op) const {
  std::vector<Logged> found;
  std::copy_if(log.begin(), log.end(), std::back_inserter(found),
               [op](const Logged& job) { return job.op == op; });
  return found;
}

void Rig::verify() {
  drain();
  read(0, host_pages());
  drain();
}

}  // namespace nandscope::ftl
