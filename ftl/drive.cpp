#include "ftl/drive.h"

#include <fmt/core.h>

#include "ftl/core/ftl.h"
#include "hw/base/error.h"
#include "hw/kernel/receiver.h"
#include "hw/kernel/sender.h"

namespace nandscope::ftl {

/// The FTL's place in the simulation. Its thread wakes once for each batch of arrivals and for timers.
/// Commands come back on the backward path, with no thread switch.
class FtlModule final : public sc_core::sc_module, Port {
 public:
  FtlModule(const sc_core::sc_module_name& name, hw::Timeline& timeline, hw::Flash& flash,
            const Config& config, const Policies& policies)
      : sc_module(name),
        timeline_(timeline),
        flash_(flash),
        turn_(timeline),
        host_("host", timeline, [this](Request& request) { return admit(request); }),
        core_(flash.config(), config, policies, *this) {
    for (std::uint32_t channel = 0; channel < flash.config().geometry.channels; ++channel) {
      channels_.push_back(std::make_unique<hw::Sender<hw::Command>>(
          fmt::format("ch{}", channel).c_str(),
          [this](hw::Command& command, bool accepted) { complete(command, accepted); }));
      channels_.back()->socket.bind(flash.socket(channel));
    }
    if (core_.watches_buses()) {
      flash.on_bus_idle([this](std::uint32_t /*channel*/) {
        core_.on_bus_idle(timeline_.now());
        turn_.request(core_.next_due());
      });
    }
    using SC_CURRENT_USER_MODULE [[maybe_unused]] = FtlModule;
    SC_THREAD(firmware);
    sensitive << turn_.event();
    turn_.request(core_.next_due());
  }

  hw::TargetSocket<Request>& socket() { return host_.socket; }
  Ftl& core() { return core_; }

  std::size_t outstanding() const {
    std::size_t payloads = 0;
    for (const auto& channel : channels_) payloads += channel->outstanding();
    return payloads;
  }

 private:
  void firmware() {
    while (true) {
      turn_.await();
      in_turn_ = true;
      core_.run(timeline_.now());
      in_turn_ = false;
      turn_.request(core_.next_due());
    }
  }

  hw::Admission admit(Request& request) {
    if (!core_.accept(request, timeline_.now())) return hw::Admission::invalid;
    if (!in_turn_) turn_.request(core_.next_due());
    return hw::Admission::taken;
  }

  void complete(hw::Command& command, bool accepted) {
    if (!accepted)
      throw RunError(fmt::format("channel {} refused a command of the FTL", command.die.channel));
    core_.complete(command, timeline_.now());
    turn_.request(core_.next_due());
  }

  void send(hw::Command& command) override { channels_[command.die.channel]->send(command); }
  void respond(Request& request) override { host_.respond(request); }
  hw::Cells& cells(hw::DieId die) override { return flash_.cells(die); }
  bool bus_idle(std::uint32_t channel) const override { return flash_.bus_idle(channel); }
  bool still_loading(hw::DieAddress die) const override { return flash_.still_loading(die); }

  hw::Timeline& timeline_;
  hw::Flash& flash_;
  hw::ThreadTurn turn_;
  bool in_turn_ = false;
  std::vector<std::unique_ptr<hw::Sender<hw::Command>>> channels_;
  hw::Receiver<Request> host_;
  Ftl core_;
};

namespace {

const hw::Config& validated(const hw::Config& hardware, const Config& config, const Policies& policies) {
  validate(hardware, config, policies);
  return hardware;
}

}  // namespace

Drive::Drive(const sc_core::sc_module_name& name, hw::Timeline& timeline, const hw::Config& hardware,
             const Config& config, hw::Probe& probe, hw::Splice* splice, const Policies& policies)
    : sc_module(name),
      flash_("flash", timeline, validated(hardware, config, policies), probe, splice),
      ftl_(std::make_unique<FtlModule>("ftl", timeline, flash_, config, policies)) {}

Drive::~Drive() = default;

hw::TargetSocket<Request>& Drive::socket() { return ftl_->socket(); }

std::uint64_t Drive::capacity() const { return ftl_->core().setup().capacity(); }

void Drive::end_of_requests() { ftl_->core().end_of_requests(); }

Stats Drive::stats() const { return ftl_->core().stats(); }

const Counters& Drive::counters() const { return ftl_->core().counters(); }

void Drive::reset_stats() { ftl_->core().reset_stats(); }

std::vector<std::string> Drive::waits() const {
  std::vector<std::string> lines = flash_.waits();
  for (std::string& line : ftl_->core().waits()) lines.push_back(std::move(line));
  return lines;
}

std::size_t Drive::outstanding() const { return ftl_->outstanding(); }

}  // namespace nandscope::ftl
