// Two drives of different NAND in one simulation. A copier moves a block from the slow one to the fast one.
#include <tlm_utils/simple_initiator_socket.h>

#include <array>
#include <iostream>

#include "tb/platform/ssd.h"

using namespace nandscope;

class Copier : public sc_core::sc_module {
 public:
  using Socket = tlm_utils::simple_initiator_socket<Copier>;
  Socket from{"from"}, to{"to"};
  bool copied = false;

  explicit Copier(const sc_core::sc_module_name& name) : sc_module(name) {
    using SC_CURRENT_USER_MODULE [[maybe_unused]] = Copier;
    SC_THREAD(copy);
  }

 private:
  void copy() {
    payload_.set_data_ptr(block_.data());
    payload_.set_data_length(block_.size());
    payload_.set_streaming_width(block_.size());

    block_.fill(42);
    payload_.set_write();
    from->transport_dbg(payload_);  // Loads the bytes in no time.
    block_.fill(0);

    transfer("read ", from, tlm::TLM_READ_COMMAND);
    transfer("write", to, tlm::TLM_WRITE_COMMAND);
    payload_.set_extension(new tb::Maintenance(tb::Maintenance::Op::flush));
    transfer("flush", to, tlm::TLM_IGNORE_COMMAND);
    payload_.release_extension<tb::Maintenance>();

    block_.fill(0);
    transfer("read ", to, tlm::TLM_READ_COMMAND);
    copied = std::all_of(block_.begin(), block_.end(), [](unsigned char byte) { return byte == 42; });
  }

  void transfer(const char* what, Socket& socket, tlm::tlm_command command) {
    payload_.set_command(command);
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    sc_core::sc_time delay;
    socket->b_transport(payload_, delay);
    std::cout << what << ' ' << socket.name() << ": " << payload_.get_response_string() << " at "
              << sc_core::sc_time_stamp() << '\n';
  }

  std::array<unsigned char, 64 * KiB> block_{};
  tlm::tlm_generic_payload payload_;
};

int sc_main(int /*argc*/, char** /*argv*/) {
  tb::Ssd archive("archive", tb::load_config({"qlc", "sata"}));
  tb::Ssd cache("cache", tb::load_config({"slc", "pcie4"}, {"ftl.write_buffer=1MiB"}));
  Copier copier("copier");
  copier.from.bind(archive.socket);
  copier.to.bind(cache.socket);
  sc_core::sc_start();
  return copier.copied ? 0 : 1;
}
