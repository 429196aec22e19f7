#include "tb/stimulus/job/forms/shell.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>
#include <utility>

#include "hw/base/error.h"

namespace nandscope::tb {
namespace {

constexpr const char* name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

class ShellReader {
 public:
  /// Web pages turn blanks, dashes and quotes into others that look the same.
  explicit ShellReader(const JobText& source)
      : source_(source),
        text_(absl::StrReplaceAll(
            absl::StrJoin(source.lines, "\n") + '\n',
            {{"\u00a0", " "}, {"\u2013", "-"}, {"\u2014", "-"}, {"\u201c", "\""}, {"\u201d", "\""}})) {}

  std::vector<ShellCommand> commands() {
    while (at_ < text_.size()) {
      const char c = take();
      if (c == '\\') {
        escape();
      } else if (c == '$' && quote_ != '\'') {
        add(variable());
      } else if (quote_ ? c == quote_ : c == '"' || c == '\'') {
        quote_ = quote_ ? '\0' : c;
        add("");
      } else if (quote_ || !separate(c)) {
        add({c});
      }
    }
    end_command();
    return std::move(commands_);
  }

 private:
  char take() {
    line_ += text_[at_] == '\n';
    return text_[at_++];
  }

  /// Takes the text before `stop`.
  std::string take_to(std::size_t stop) {
    std::string taken;
    while (at_ < std::min(stop, text_.size() - 1)) taken += take();
    return taken;
  }

  void add(const std::string& piece) {
    constexpr std::size_t most_bytes = 1 << 20;
    if ((bytes_ += piece.size() + 1) > most_bytes)
      throw InputError(source_.place(line_) + ": this is too long for a command");
    if (!word_) word_ = {"", source_.place(line_)};
    word_->text += piece;
  }

  /// Blanks may follow the backslash that continues a line.
  void escape() {
    if (const std::size_t next = text_.find_first_not_of(" \t", at_); text_[next] == '\n') {
      take_to(next);
      take();
    } else {
      add(quote_ ? "\\" : std::string(1, take()));
    }
  }

  std::string variable() {
    if (text_[at_] == '(') return "${" + take_to(text_.find(')', at_)) + take_to(at_ + 1) + '}';
    const bool braced = text_[at_] == '{';
    at_ += braced;
    const std::string inside =
        take_to(braced ? text_.find('}', at_) : text_.find_first_not_of(name_letters, at_));
    if (braced) take_to(at_ + 1);
    if (inside.empty()) return "$";
    const std::size_t fallback = inside.find(":-");
    const std::string name = inside.substr(0, fallback);
    if (const auto own = variables_.find(name); own != variables_.end()) return own->second;
    if (const char* const value = std::getenv(name.c_str())) return value;
    return fallback == inside.npos ? "${" + name + '}' : inside.substr(fallback + 2);
  }

  /// Returns false if the character is part of a word.
  bool separate(char c) {
    if (c == '#' && !word_) {
      // A root prompt looks like a comment, but only a first line can be one.
      if (line_ > 0 || text_.compare(at_, 5, " fio ") != 0) take_to(text_.find('\n', at_));
    } else if (c == '>' || c == '<') {
      if (word_ && word_->text.size() == 1) word_.reset();  // The number of a file descriptor.
      end_word();
      if (text_[at_] == '&') take();
      redirected_ = true;
    } else if (c == ' ' || c == '\t' || (c == '&' && text_[at_] == '>')) {
      end_word();
    } else if (c == '\n' || c == ';' || c == '|' || c == '&') {
      command_.in_background = c == '&' && text_[at_] != '&';
      end_command();
    } else {
      return false;
    }
    return true;
  }

  void end_word() {
    if (word_ && !std::exchange(redirected_, false)) command_.words.push_back(*word_);
    word_.reset();
  }

  void end_command() {
    static const std::set<std::string> opening{"for", "while", "until", "if", "case"},
        closing{"done", "fi", "esac", "}"};
    end_word();
    ShellCommand command = std::exchange(command_, {});
    if (command.words.empty()) return;
    const std::string &first = command.words.front().text, &last = command.words.back().text;
    depth_ += (opening.count(first) > 0 || last == "{") - (depth_ > 0 && closing.count(first) > 0);
    command.nested = depth_ > 0;
    const std::size_t equals = last.find('=');
    if (equals != last.npos && !command.nested && (command.words.size() == 1 || first == "export"))
      variables_[last.substr(0, equals)] = last.substr(equals + 1);
    commands_.push_back(std::move(command));
  }

  const JobText& source_;
  std::string text_;  // Ends in a line end.
  std::size_t at_ = 0, line_ = 0, bytes_ = 0;
  char quote_ = '\0';
  bool redirected_ = false;  // The next word is where to.
  int depth_ = 0;
  std::optional<ShellWord> word_;
  ShellCommand command_;
  std::vector<ShellCommand> commands_;
  std::map<std::string, std::string> variables_;
};

}  // namespace

std::vector<ShellCommand> shell_commands(const JobText& text) { return ShellReader(text).commands(); }

}  // namespace nandscope::tb
