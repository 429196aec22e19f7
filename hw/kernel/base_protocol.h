#pragma once

#include <tlm>

#include <deque>
#include <functional>
#include <string>

#include "hw/base/pool.h"
#include "hw/kernel/timeline.h"

namespace nandscope::hw {

enum class Admission : std::uint8_t {
  taken,
  full,     ///< END_REQ is withheld, and it is offered again later.
  invalid,  ///< Answered with an error.
};

/// One transaction, from its first call to the end of its response.
struct Call {
  tlm::tlm_generic_payload* payload = nullptr;  ///< Null once a blocking caller has been killed or reset.
  Time arrival = 0;
  bool has_work = false;  ///< Otherwise the payload has its response status already.

  bool may_start() const { return payload && has_work; }
  tlm::tlm_response_status status() const {
    return payload ? payload->get_response_status() : tlm::TLM_GENERIC_ERROR_RESPONSE;
  }

 private:
  friend class BaseProtocolTarget;
  enum class Caller : std::uint8_t { blocked, awaits_phases, gone };

  Caller caller = Caller::gone;
  bool finished = false;
  sc_core::sc_event wake;
};

/// The target's side of TLM-2.0's base protocol: phases, exclusion rules, annotated delays and back-pressure.
/// Blocking and non-blocking calls are admitted in the order of their arrival. A derived class adds the
/// tlm_fw_transport_if of its socket's traits, and says what a payload means and when there is room.
class BaseProtocolTarget : public virtual tlm::tlm_fw_nonblocking_transport_if<>,
                           public virtual tlm::tlm_blocking_transport_if<>,
                           public virtual tlm::tlm_fw_direct_mem_if<> {
 public:
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) final;
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) final;
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) final;

 protected:
  explicit BaseProtocolTarget(Timeline& timeline);

  template <class Socket, class Self>
  void serve(Socket& socket, Self& self) {
    socket.bind(self);
    name_ = socket.name();
    backward_ = [&socket](auto&... arguments) { return socket->nb_transport_bw(arguments...); };
  }

  void finish(Call& call, tlm::tlm_response_status status);
  /// There may be room now for a call that waits.
  void admit_again();
  /// Calls with work that have not finished, whether or not they have been admitted.
  std::uint64_t unfinished() const { return unfinished_; }

  Timeline& timeline_;

 private:
  /// TLM_INCOMPLETE_RESPONSE if the payload asks for work, or else its response.
  virtual tlm::tlm_response_status examine(const tlm::tlm_generic_payload& payload) = 0;
  /// A call that is taken must end in finish(), but not before this returns. One that is invalid must have
  /// its response status.
  virtual Admission admit(Call& call) = 0;
  /// The response to a call has ended.
  virtual void on_end() {}

  sc_core::sc_time outgoing_delay();
  Call& open(tlm::tlm_generic_payload& payload, Call::Caller caller, const sc_core::sc_time& delay);
  void close(Call& call);
  tlm::tlm_sync_enum begin_request(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                   sc_core::sc_time& delay);
  void enqueue(Call& call);
  void admit_waiting();
  void end_request(Call& call);
  bool responding() const { return open_response_ || response_end_.when() != never; }
  void send_responses();
  void refuse(const tlm::tlm_phase& phase, const char* reason) const;

  std::string name_;
  std::function<tlm::tlm_sync_enum(tlm::tlm_generic_payload&, tlm::tlm_phase&, sc_core::sc_time&)> backward_;
  Alarm admission_, response_end_;
  Pool<Call> calls_;
  std::uint64_t unfinished_ = 0;
  Schedule<Call*> waiting_;
  std::deque<Call*> responses_;
  Call* open_request_ = nullptr;   // Between BEGIN_REQ and END_REQ.
  Call* open_response_ = nullptr;  // Between BEGIN_RESP and the call that brings END_RESP.
};

}  // namespace nandscope::hw
