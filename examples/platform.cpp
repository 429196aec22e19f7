// Processors write random bytes to a small drive, filling it many times over, and read them back.
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <nlohmann/json.hpp>
#include <tlm_utils/simple_initiator_socket.h>

#include <iostream>

#include "hw/base/random.h"
#include "tb/platform/ssd.h"
#include "tb/run/results.h"

using namespace nandscope;

class Processors : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Processors> socket{"socket"};
  std::uint64_t bytes_checked = 0, wrong_reads = 0;

  Processors(const sc_core::sc_module_name& name, std::uint64_t capacity)
      : sc_module(name), memory_(capacity) {
    for (unsigned core = 0; core < cores; ++core) sc_core::sc_spawn([this, core] { work(core); });
  }

 private:
  static constexpr unsigned cores = 16;
  static constexpr unsigned longest = 12 * KiB;

  // Each core keeps to its own share of the drive, whose ends need not be those of pages.
  void work(unsigned core) {
    Random random(1, core);
    const std::uint64_t share = memory_.size() / cores;
    const auto somewhere = [&] { return core * share + random.below(share - longest); };
    for (int i = 0; i < 400; ++i) {
      const std::uint64_t address = somewhere();
      const std::uint64_t bytes = 1 + random.below(longest);
      std::generate_n(&memory_[address], bytes, [&] { return random.next(); });
      transfer(tlm::TLM_WRITE_COMMAND, address, &memory_[address], bytes);
      check(somewhere(), 1 + random.below(longest));
    }
    check(core * share, share);
  }

  void check(std::uint64_t address, std::uint64_t bytes) {
    std::vector<unsigned char> data(bytes);
    transfer(tlm::TLM_READ_COMMAND, address, data.data(), bytes);
    wrong_reads += !std::equal(data.begin(), data.end(), &memory_[address]);
    bytes_checked += bytes;
  }

  void transfer(tlm::tlm_command command, std::uint64_t address, unsigned char* data, unsigned bytes) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data);
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    if (payload.is_response_error()) SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
  }

  std::vector<unsigned char> memory_;  // What the drive must hold.
};

int sc_main(int /*argc*/, char** /*argv*/) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  tb::Ssd ssd("ssd",
              tb::load_config({"ics"}, {"drive.channels=1", "drive.ways=2", "drive.dies=2", "drive.blocks=16",
                                        "drive.pages=16", "drive.page_size=4KiB", "ftl.spare=0.3"}));
  Processors processors("processors", ssd.capacity());
  processors.socket.bind(ssd.socket);
  sc_core::sc_start();

  const tb::Json results = ssd.results();
  std::cout << tb::summary(results) << '\n'
            << processors.bytes_checked << " bytes read back, " << processors.wrong_reads << " wrong reads\n";
  const bool stressed = results["ftl"]["gc_page_moves"] > 0 && results["flash"]["sneaks"] > 0;
  return tb::passed(results) && stressed && processors.wrong_reads == 0 ? 0 : 1;
}
