// A channel controller of your own, under nandscope's FTL and above its bus and dies. This one is plain
// SystemC: a thread for each die does one command at a time, and sleeps until that die's own R/B# rises.
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <nlohmann/json.hpp>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <iostream>

#include "hw/base/random.h"
#include "tb/platform/ssd.h"
#include "tb/run/results.h"

using namespace nandscope;
using hw::Burst, hw::Closing, hw::Opening;

class SimpleController : public hw::ControllerPorts {
 public:
  SimpleController(const sc_core::sc_module_name& name, hw::Board& board)
      : ControllerPorts(name, board), board_(board), wiring_(board.config), dies_(wiring_.lines) {
    commands_.register_nb_transport_fw(this, &SimpleController::take);
    for (std::uint32_t line = 0; line < wiring_.lines; ++line)
      sc_core::sc_spawn([this, line] { serve(line); });
  }

  hw::TargetSocket<hw::Command>& commands() override { return commands_; }
  hw::InitiatorSocket<hw::Phase>& bus() override { return bus_; }

 private:
  struct Die {
    std::deque<tlm::tlm_generic_payload*> queue;
    sc_core::sc_event arrived;
  };

  // The FTL ends each response at once, so only BEGIN_REQ comes here.
  tlm::tlm_sync_enum take(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                          sc_core::sc_time& /*delay*/) {
    hw::Command& command = *hw::item_of<hw::Command>(payload);
    command.times = {never, board_.timeline.now()};
    Die& die = dies_[wiring_.line_of(command.die)];
    die.queue.push_back(&payload);
    die.arrived.notify(sc_core::SC_ZERO_TIME);
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }

  void serve(std::uint32_t line) {
    for (Die& die = dies_[line];; die.queue.pop_front()) {
      while (die.queue.empty()) wait(die.arrived);
      tlm::tlm_generic_payload& payload = *die.queue.front();
      hw::Command& command = *hw::item_of<hw::Command>(payload);
      execute(command, lines[line]);
      payload.set_response_status(command.failed ? tlm::TLM_GENERIC_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE);
      tlm::tlm_phase phase = tlm::BEGIN_RESP;
      sc_core::sc_time delay;
      commands_->nb_transport_bw(payload, phase, delay);
    }
  }

  void execute(hw::Command& command, const sc_core::sc_in<bool>& ready) {
    switch (command.op) {
      case hw::Op::read: send(command, Opening::read, Burst::none, Closing::read); break;
      case hw::Op::program: send(command, Opening::program, Burst::in, Closing::program); break;
      case hw::Op::erase: send(command, Opening::erase, Burst::none, Closing::erase); break;
      default: SC_REPORT_ERROR(name(), "this controller has no copyback");
    }
    wait(ready.posedge_event());
    if (command.op != hw::Op::read) {
      command.failed = send(command, Opening::status).status & hw::status::fail;
      return;
    }
    const hw::Phase data = send(command, Opening::select, Burst::out);
    command.tag = data.tag;
    command.failed = data.undecodable;
  }

  // The bus takes one phase at a time, in the order of the calls.
  hw::Phase send(hw::Command& command, Opening opening, Burst burst = Burst::none,
                 Closing closing = Closing::none) {
    hw::Phase phase;
    phase.opening = opening;
    phase.burst = burst;
    phase.closing = closing;
    phase.die = command.die;
    phase.row = command.row;
    phase.column = command.op == hw::Op::read ? command.column : 0;
    phase.bytes = command.op == hw::Op::read ? command.bytes : board_.config.geometry.page_size;
    phase.tag = command.tag;
    phase.request = command.request;
    if (opening == Opening::status) phase.polls = {&command.die, 1};

    tlm::tlm_generic_payload payload;
    payload.set_extension(new hw::Extension<hw::Phase>(&phase));
    sc_core::sc_time delay;
    bus_->b_transport(payload, delay);
    if (!payload.is_response_ok()) SC_REPORT_ERROR(name(), "the bus refused a phase");

    // For the results' breakdown of latency.
    command.times.started = std::min(command.times.started, phase.begin);
    command.times.array += phase.array_time;
    command.times.transfer += phase.data_end - phase.data_begin;
    return phase;
  }

  tlm_utils::simple_target_socket<SimpleController, 8, hw::Protocol<hw::Command>> commands_{"commands"};
  tlm_utils::simple_initiator_socket<SimpleController, 8, hw::Protocol<hw::Phase>> bus_{"bus"};
  hw::Board& board_;
  hw::Wiring wiring_;
  std::deque<Die> dies_;  // By R/B# line.
};

struct WithSimpleControllers : hw::Splice {
  std::unique_ptr<hw::ControllerPorts> controller(const char* name, hw::Board& board,
                                                  std::uint16_t /*channel*/) override {
    return std::make_unique<SimpleController>(name, board);
  }
};

/// Reads and writes random pages of the drive from eight threads, until collection has long been at work.
class Load : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Load> socket{"socket"};

  Load(const sc_core::sc_module_name& name, std::uint64_t capacity) : sc_module(name), capacity_(capacity) {
    for (int thread = 0; thread < 8; ++thread) sc_core::sc_spawn([this] { run(); });
  }

 private:
  void run() {
    std::vector<unsigned char> page(16 * KiB);
    for (int transfer = 0; transfer < 1000; ++transfer) {
      tlm::tlm_generic_payload payload;
      payload.set_command(random_.chance(0.5) ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND);
      payload.set_address(random_.below(capacity_ / page.size()) * page.size());
      payload.set_data_ptr(page.data());
      payload.set_data_length(page.size());
      payload.set_streaming_width(page.size());
      sc_core::sc_time delay;
      socket->b_transport(payload, delay);
    }
  }

  std::uint64_t capacity_;
  Random random_{1};
};

int sc_main(int /*argc*/, char** /*argv*/) {
  WithSimpleControllers splice;
  tb::SsdOptions options;
  options.splice = &splice;
  // Of the scheme only its pins count: `dcs` gives each die a CE# and an R/B# of its own.
  tb::Ssd ssd("ssd",
              tb::load_config({"ics"}, {"controller.scheme=dcs", "controller.multiplane=false",
                                        "drive.channels=2", "drive.ways=2", "drive.dies=1", "drive.blocks=16",
                                        "drive.pages=18", "ftl.spare=0.3"}),
              options);
  Load load("load", ssd.capacity());
  load.socket.bind(ssd.socket);
  sc_core::sc_start();

  // The scoreboard has checked every read, and the protocol checker every phase.
  const tb::Json results = ssd.results();
  std::cout << tb::summary(results);
  for (const tb::Json& error : results["errors"]) std::cerr << error << '\n';
  return tb::passed(results) && results["ftl"]["gc_page_moves"] > 0 ? 0 : 1;
}
