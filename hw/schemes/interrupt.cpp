// `ics`, equation 4 of the ICS paper. A die pulls the shared line when it is done and lets go when its status
// is read, so the controller asks that line's active dies, oldest command first, until the line is high.
#include <algorithm>
#include <deque>
#include <utility>

#include "hw/bus/timing.h"
#include "hw/schemes/catalogue.h"

namespace nandscope::hw {
namespace {

class Ics : public Scheme {
 public:
  explicit Ics(const Context& context)
      : Scheme(context),
        lines_(wiring_.lines),
        rise_time_(line_rise_time(config_.bus)),
        unmask_(timeline_, Stage::bus, [this] { unmask(); }) {}

  void activated(const Phase& confirm) override {
    if (confirm.closing == Closing::suspend) return;
    const std::uint32_t line = wiring_.line_of(confirm.die);
    lines_[line].active.push_back(confirm.die);
    raise_if_low(line);
  }

  void deactivated(DieAddress die) override {
    const std::uint32_t index = wiring_.line_of(die);
    Line& line = lines_[index];
    const auto place = std::find(line.active.begin(), line.active.end(), die);
    if (static_cast<std::size_t>(place - line.active.begin()) < line.asked) --line.asked;
    line.active.erase(place);
    if (rise_time_ > 0) mask(index);
    if (line.active.empty()) dismiss(index);
  }

  void line_changed(std::uint32_t line, bool level) override {
    if (!level) return raise_if_low(line);
    lines_[line].asked = 0;
    dismiss(line);
  }

  Time due() const override { return raised_.empty() ? never : lines_[raised_.front()].due; }

  Polls due_polls() override {
    Line& line = lines_[raised_.front()];
    // Still low after a whole round: a die finished just after it was asked.
    if (line.asked >= line.active.size()) line.asked = 0;
    return polls_to(&line.active[line.asked], line.active.size() - line.asked);
  }

  void polled(const Phase& run) override {
    Line& line = lines_[wiring_.line_of(run.die)];
    if (line.due != never) line.asked += run.polls.count;
  }

  bool may_finish_a_write(Time /*time*/) const override {
    return std::any_of(raised_.begin(), raised_.end(), [this](std::uint32_t line) {
      const DieList& dies = lines_[line].active;
      return std::any_of(dies.begin(), dies.end(),
                         [this](DieAddress die) { return controller_.needs_status(wiring_.slot_of(die)); });
    });
  }

 private:
  struct Line {
    DieList active;         // Oldest command first.
    std::size_t asked = 0;  // How many of them this interrupt has asked.
    Time due = never;       // When the handler is entered.
    Time masked_until = 0;
  };

  /// The interrupt is a level: a die that finishes while another holds the line makes no edge.
  void raise_if_low(std::uint32_t index) {
    Line& line = lines_[index];
    if (controller_.line_level(index) || line.due != never || line.active.empty()) return;
    const Time now = timeline_.now();
    if (now < line.masked_until) return;
    line.due = now + config_.controller.irq_latency;
    raised_.push_back(index);
    controller_.attend(line.due);
  }

  void dismiss(std::uint32_t index) {
    if (std::exchange(lines_[index].due, never) == never) return;
    raised_.erase(std::find(raised_.begin(), raised_.end(), index));
  }

  /// A released line rises slowly. Ignoring it meanwhile saves asking dies that never interrupted.
  void mask(std::uint32_t index) {
    dismiss(index);
    const Time until = lines_[index].masked_until = timeline_.now() + rise_time_;
    masked_.emplace_back(until, index);
    unmask_.set_if_sooner(until);
  }

  void unmask() {
    const std::uint32_t index = masked_.front().second;
    masked_.pop_front();
    if (!masked_.empty()) unmask_.set(masked_.front().first);
    raise_if_low(index);
  }

  std::vector<Line> lines_;
  std::vector<std::uint32_t> raised_;  // Earliest first.
  Time rise_time_;
  std::deque<std::pair<Time, std::uint32_t>> masked_;
  Alarm unmask_;
};

}  // namespace

std::unique_ptr<Scheme> make_ics(const Scheme::Context& context) { return std::make_unique<Ics>(context); }

}  // namespace nandscope::hw
