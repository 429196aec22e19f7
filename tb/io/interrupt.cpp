#include "tb/io/interrupt.h"

namespace nandscope::tb {

InterruptGuard::InterruptGuard() {
  raised_ = 0;
  for (std::size_t i = 0; i < signals.size(); ++i) {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { raised_ = 1; };
    action.sa_flags = SA_RESTART | (signals[i] == SIGINT ? SA_RESETHAND : 0);
    sigaction(signals[i], nullptr, &before_[i]);
    if (before_[i].sa_handler != SIG_IGN) sigaction(signals[i], &action, nullptr);  // As under nohup.
  }
}

InterruptGuard::~InterruptGuard() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
}

}  // namespace nandscope::tb
