#pragma once

#include <tlm>
#include <tlm_utils/peq_with_get.h>

#include <deque>

#include "hw/kernel/receiver.h"

namespace nandscope::hw {

/// The initiator's side of a link. Under the base protocol it pools the payloads, and holds items back
/// until END_REQ.
template <class Item>
class Sender : public tlm::tlm_bw_transport_if<Protocol<Item>>, tlm::tlm_mm_interface {
  class Socket : public InitiatorSocket<Item> {
   public:
    Socket(const char* name, Sender& sender) : InitiatorSocket<Item>(name), sender_(sender) {}

   private:
    void end_of_elaboration() override { sender_.meet(dynamic_cast<Receiver<Item>*>((*this)[0])); }

    Sender& sender_;
  };

 public:
  Sender(const char* name, OnResponse<Item> on_response)
      : socket(name, *this), on_response_(std::move(on_response)) {
    socket.bind(*this);
  }

  Socket socket;

  /// The item must live until its response. Returns whether the target has it already.
  bool send(Item& item) {
    if (receiver_) return receiver_->hand_over(item);
    if (!unaccepted_ && !called_back_ && held_.empty()) return begin_request(item);
    held_.push_back(&item);
    return false;
  }

  bool may_amend() const { return receiver_ && receiver_->on_amend; }
  /// Tells the target that an item which it has was changed.
  void amend(Item& item) const { receiver_->on_amend(item); }

  /// Transactions in flight. Any left after a finished run have leaked.
  std::size_t outstanding() const { return receiver_ ? receiver_->handed_over_ : payloads_.in_use(); }

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    const bool response = phase == tlm::BEGIN_RESP;
    if (!response && phase != tlm::END_REQ) return tlm::TLM_ACCEPTED;  // An ignorable phase.
    if (delay.value() != 0) {
      postpone(payload, phase, delay);
    } else if (response && resumed_by_target_) {
      answered_ = &payload;
    } else {
      // No forward call may be made from within a backward one.
      payload.acquire();
      called_back_ = true;
      take(payload, response);
      called_back_ = false;
      if (!held_.empty()) postpone(payload, tlm::END_REQ, delay);
      payload.release();
    }
    return response ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
  }

  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

 private:
  struct Event {
    tlm::tlm_generic_payload& payload;
    bool is_response;
  };

  struct Payload : tlm::tlm_generic_payload {
    explicit Payload(tlm::tlm_mm_interface* pool) : tlm_generic_payload(pool) { set_extension(&extension); }
    ~Payload() override { clear_extension(&extension); }

    Extension<Item> extension;
    Event end_of_request{*this, false}, response{*this, true};
  };

  /// Takes the phases that come with a delay.
  struct Postponed : sc_core::sc_module {
    Postponed(const sc_core::sc_module_name& name, Sender& owner) : sc_module(name), sender(owner) {
      using SC_CURRENT_USER_MODULE [[maybe_unused]] = Postponed;
      SC_METHOD(take_due);
      sensitive << queue.get_event();
    }
    void take_due() {
      while (const Event* event = queue.get_next_transaction()) {
        sender.take(event->payload, event->is_response);
        event->payload.release();
        sender.send_held();
      }
    }

    Sender& sender;
    tlm_utils::peq_with_get<Event> queue{"queue"};
  };

  void meet(Receiver<Item>* receiver) {
    if (!receiver) return;
    resumed_by_target_ = receiver->timeline_.true_time();
    if (!resumed_by_target_) {
      receiver_ = receiver;
      receiver->on_response_ = &on_response_;
      return;
    }
    // A reply to a response must wait until the backward call has returned. A delta cycle would put it behind
    // the rest of the instant and change the results, so the target says when that is.
    receiver->after_response_ = [this] {
      if (answered_) take(*std::exchange(answered_, nullptr), true);
      send_held();
    };
  }

  bool begin_request(Item& item) {
    Payload& payload = payloads_.reuse(static_cast<tlm_mm_interface*>(this));
    payload.extension.item = &item;
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    payload.acquire();

    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    const tlm::tlm_sync_enum answer = socket->nb_transport_fw(payload, phase, delay);
    if (answer == tlm::TLM_UPDATED && phase == tlm::END_REQ && delay.value() == 0) return true;
    unaccepted_ = &payload;
    if (answer == tlm::TLM_ACCEPTED) return false;
    postpone(payload, answer == tlm::TLM_COMPLETED ? tlm::tlm_phase(tlm::BEGIN_RESP) : phase, delay);
    if (answer == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP)
      socket->nb_transport_fw(payload, phase = tlm::END_RESP, delay);
    return false;
  }

  /// Acts on END_REQ, or on BEGIN_RESP, which implies it.
  void take(tlm::tlm_generic_payload& payload, bool response) {
    if (&payload == unaccepted_) unaccepted_ = nullptr;
    if (!response) return;
    Item& item = *static_cast<Payload&>(payload).extension.item;  // Only our own payloads come back.
    const bool accepted = payload.is_response_ok() || item.failed;
    payload.release();
    on_response_(item, accepted);
  }

  void send_held() {
    while (!unaccepted_ && !held_.empty()) {
      Item& next = *held_.front();
      held_.pop_front();
      begin_request(next);
    }
  }

  void postpone(tlm::tlm_generic_payload& payload, const tlm::tlm_phase& phase,
                const sc_core::sc_time& delay) {
    payload.acquire();
    auto& ours = static_cast<Payload&>(payload);
    postponed_.queue.notify(phase == tlm::BEGIN_RESP ? ours.response : ours.end_of_request, delay);
  }

  void free(tlm::tlm_generic_payload* payload) override { payloads_.free(static_cast<Payload&>(*payload)); }

  Receiver<Item>* receiver_ = nullptr;
  OnResponse<Item> on_response_;
  const tlm::tlm_generic_payload* unaccepted_ = nullptr;
  tlm::tlm_generic_payload* answered_ = nullptr;
  bool called_back_ = false, resumed_by_target_ = false;
  std::deque<Item*> held_;
  Pool<Payload> payloads_;
  Postponed postponed_{sc_core::sc_gen_unique_name("postponed"), *this};
};

}  // namespace nandscope::hw
