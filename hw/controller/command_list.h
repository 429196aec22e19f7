#pragma once

#include "hw/nand/command.h"

namespace nandscope::hw {

/// A queue threaded through its commands, so that it needs no memory of its own. A command is in at most one.
class CommandList {
 public:
  class Iterator {
   public:
    explicit Iterator(Command* command) : command_(command) {}
    Command& operator*() const { return *command_; }
    void operator++() { command_ = command_->link; }
    bool operator!=(Iterator other) const { return command_ != other.command_; }

   private:
    Command* command_;
  };

  Iterator begin() const { return Iterator(front_); }
  Iterator end() const { return Iterator(nullptr); }
  bool empty() const { return front_ == nullptr; }
  Command& front() const { return *front_; }
  Command& back() const { return *back_; }

  void push_back(Command& command) {
    command.link = nullptr;
    (empty() ? front_ : back_->link) = &command;
    back_ = &command;
  }
  void push_front(Command& command) {
    if (empty()) back_ = &command;
    command.link = front_;
    front_ = &command;
  }
  Command& pop_front() {
    Command& command = *front_;
    front_ = command.link;
    return command;
  }
  /// Hands over all commands, and is left empty.
  CommandList take() {
    const CommandList all = *this;
    front_ = nullptr;
    return all;
  }

 private:
  Command* front_ = nullptr;
  Command* back_ = nullptr;
};

}  // namespace nandscope::hw
