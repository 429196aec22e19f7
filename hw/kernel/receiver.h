#pragma once

#include <deque>
#include <functional>

#include "hw/kernel/protocol.h"
#include "hw/kernel/timeline.h"

namespace nandscope::hw {

enum class Admission : std::uint8_t {
  taken,
  full,     ///< END_REQ is withheld, and the item is offered again after the next response.
  invalid,  ///< Answered with an address error.
};

/// The target's side of a non-blocking link. Items derive from Carried. A request is accepted within its
/// call unless it is annotated with a delay or the target is full, so the usual path costs no event.
template <class Item>
class Receiver : public Target<Item> {
 public:
  /// Must not respond to the item before it returns.
  using OnRequest = std::function<Admission(Item& item)>;

  Receiver(const char* name, Timeline& timeline, OnRequest on_request)
      : socket(name),
        timeline_(timeline),
        on_request_(std::move(on_request)),
        retry_(timeline, Stage::arrivals, [this] { offer_again(); }),
        response_end_(timeline, Stage::arrivals, [this] { end_response(); }) {
    socket.bind(*this);
  }

  TargetSocket<Item> socket;

  void respond(Item& item) {
    item.payload->set_response_status(tlm::TLM_OK_RESPONSE);
    if (waiting_ && retry_.when() == never) retry_.set(timeline_.now());
    begin_response(*item.payload);
  }

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    if (phase == tlm::END_RESP) {
      response_end_.set(timeline_.now() + timeline_.from_kernel(delay));
      return tlm::TLM_COMPLETED;
    }
    if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;  // An ignorable phase.
    const bool later = delay.value() != 0;
    const Admission admission = later ? Admission::full : offer(payload);
    if (admission == Admission::taken) {
      phase = tlm::END_REQ;
      return tlm::TLM_UPDATED;
    }
    if (admission == Admission::invalid) return tlm::TLM_COMPLETED;
    waiting_ = &payload;
    if (later) retry_.set(timeline_.now() + timeline_.from_kernel(delay));
    return tlm::TLM_ACCEPTED;
  }

 private:
  Admission offer(tlm::tlm_generic_payload& payload) {
    Item& item = item_of<Item>(payload);
    item.payload = &payload;
    const Admission admission = on_request_(item);
    if (admission == Admission::invalid) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return admission;
  }

  void offer_again() {
    tlm::tlm_generic_payload& payload = *waiting_;
    const Admission admission = offer(payload);
    if (admission == Admission::full) return;
    waiting_ = nullptr;
    if (admission == Admission::invalid) return begin_response(payload);
    socket.backward(payload, tlm::END_REQ);
  }

  void begin_response(tlm::tlm_generic_payload& payload) {
    if (response_open_) return responses_.push_back(&payload);
    response_open_ = socket.backward(payload, tlm::BEGIN_RESP) == tlm::TLM_ACCEPTED;
  }

  void end_response() {
    response_open_ = false;
    while (!response_open_ && !responses_.empty()) {
      tlm::tlm_generic_payload& next = *responses_.front();
      responses_.pop_front();
      begin_response(next);
    }
  }

  Timeline& timeline_;
  OnRequest on_request_;
  Alarm retry_;
  Alarm response_end_;
  tlm::tlm_generic_payload* waiting_ = nullptr;  // The one request that may be without its END_REQ.
  std::deque<tlm::tlm_generic_payload*> responses_;
  bool response_open_ = false;
};

}  // namespace nandscope::hw
