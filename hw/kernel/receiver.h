#pragma once

#include <functional>

#include "hw/kernel/base_protocol.h"
#include "hw/kernel/protocol.h"

namespace nandscope::hw {

/// The target's side of a link. Outside true time, a Sender that is bound straight to it hands items over by
/// a plain call, as both are re-entrant and share a timeline. Any other initiator gets the base protocol, and
/// counts as watching.
template <class Item>
class Receiver : public tlm::tlm_fw_transport_if<Protocol<Item>>, public BaseProtocolTarget {
 public:
  /// Must not respond to the item before it returns. One that finds it full is offered again after the next
  /// response, and one that is invalid gets an address error.
  using OnRequest = std::function<Admission(Item& item)>;

  Receiver(const char* name, Timeline& timeline, OnRequest on_request)
      : BaseProtocolTarget(timeline),
        socket(name),
        on_request_(std::move(on_request)),
        retry_(timeline, Stage::arrivals, [this] { offer_held(); }) {
    serve(socket, *this);
  }

  TargetSocket<Item> socket;
  /// Hears of Sender::amend().
  std::function<void(Item& item)> on_amend;

  bool direct() const { return on_response_; }

  /// The response is an error if the item has `failed`.
  void respond(Item& item) {
    if (!direct()) {
      admit_again();
      return finish(*item.call, item.failed ? tlm::TLM_GENERIC_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE);
    }
    if (!held_.empty()) retry_.set_if_sooner(timeline_.now());
    --handed_over_;
    (*on_response_)(item, true);
  }

  unsigned transport_dbg(tlm::tlm_generic_payload& /*payload*/) override { return 0; }

 private:
  friend class Sender<Item>;

  Admission offer(Item& item) {
    item.failed = false;
    return on_request_(item);
  }

  bool hand_over(Item& item) {
    ++handed_over_;
    const Admission admission = held_.empty() ? offer(item) : Admission::full;
    if (admission == Admission::taken) return true;
    held_.push_back(item);
    if (admission == Admission::invalid) retry_.set_if_sooner(timeline_.now());
    return false;
  }

  void offer_held() {
    while (!held_.empty()) {
      Item& item = pop_front(held_);
      const Admission admission = offer(item);
      if (admission == Admission::full) return held_.push_front(item);
      if (admission == Admission::taken) continue;
      --handed_over_;
      (*on_response_)(item, false);
    }
  }

  void on_end() override {
    if (after_response_) after_response_();
  }

  tlm::tlm_response_status examine(const tlm::tlm_generic_payload& payload) override {
    timeline_.watch();
    return item_of<Item>(payload) ? tlm::TLM_INCOMPLETE_RESPONSE : tlm::TLM_COMMAND_ERROR_RESPONSE;
  }

  Admission admit(Call& call) override {
    if (!call.may_start()) return Admission::invalid;
    Item& item = *item_of<Item>(*call.payload);
    item.call = &call;
    const Admission admission = offer(item);
    if (admission == Admission::invalid) call.payload->set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return admission;
  }

  OnRequest on_request_;
  const OnResponse<Item>* on_response_ = nullptr;  // The Sender's.
  std::function<void()> after_response_;           // The Sender's, in true time.
  std::size_t handed_over_ = 0;
  Chain<Item> held_;
  Alarm retry_;
};

}  // namespace nandscope::hw
