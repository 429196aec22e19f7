#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "hw/kernel/protocol.h"

namespace nandscope::hw {

/// The initiator's side of a non-blocking link: pools the payloads, and holds items back until END_REQ.
template <class Item>
class Sender : public Initiator<Item>, tlm::tlm_mm_interface {
 public:
  /// Called with each item's response. `accepted` is false if the target answered with an error.
  using OnResponse = std::function<void(Item& item, bool accepted)>;

  Sender(const char* name, OnResponse on_response) : socket(name), on_response_(std::move(on_response)) {
    socket.bind(*this);
  }

  InitiatorSocket<Item> socket;

  /// The item must live until its response.
  void send(Item& item) {
    if (unaccepted_ || !held_.empty()) return held_.push_back(&item);
    begin_request(item);
  }

  /// Payloads in flight. Any left after a finished run have leaked.
  std::size_t outstanding() const { return payloads_.size() - spare_.size(); }

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& /*delay*/) override {
    if (&payload == unaccepted_) unaccepted_ = nullptr;  // BEGIN_RESP implies END_REQ.
    const bool response = phase == tlm::BEGIN_RESP;
    if (response) finish(static_cast<Payload<Item>&>(payload));
    while (!unaccepted_ && !held_.empty()) {
      Item& next = *held_.front();
      held_.pop_front();
      begin_request(next);
    }
    return response ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
  }

 private:
  void begin_request(Item& item) {
    if (spare_.empty()) {
      payloads_.emplace_back().set_mm(this);
      spare_.push_back(&payloads_.back());
    }
    Payload<Item>& payload = *spare_.back();
    spare_.pop_back();
    payload.carry(&item);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    payload.acquire();

    const tlm::tlm_sync_enum answer = socket.forward(payload, tlm::BEGIN_REQ);
    if (answer == tlm::TLM_ACCEPTED) unaccepted_ = &payload;
    if (answer == tlm::TLM_COMPLETED) finish(payload);
  }

  void finish(Payload<Item>& payload) {
    Item& item = payload.item();
    const bool accepted = payload.is_response_ok();
    payload.release();
    on_response_(item, accepted);
  }

  void free(tlm::tlm_generic_payload* payload) override {
    spare_.push_back(static_cast<Payload<Item>*>(payload));
  }

  OnResponse on_response_;
  std::deque<Payload<Item>> payloads_;
  std::vector<Payload<Item>*> spare_;
  std::deque<Item*> held_;
  const tlm::tlm_generic_payload* unaccepted_ = nullptr;
};

}  // namespace nandscope::hw
