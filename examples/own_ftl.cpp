// The channel controllers under an FTL of your own. This one appends pages to a log that is striped over the
// ways of one channel, and reads each back once it is programmed.
#include <deque>
#include <iostream>

#include "hw/flash.h"
#include "hw/kernel/sender.h"
#include "tb/config/config.h"

using namespace nandscope;

class LogFtl : public sc_core::sc_module {
 public:
  static constexpr std::uint32_t pages = 64;

  hw::Sender<hw::Command> channel{"channel", [this](hw::Command& command, bool accepted) {
                                    if (accepted && !command.failed) done(command);
                                  }};
  std::uint32_t pages_verified = 0;

  LogFtl(const sc_core::sc_module_name& name, const hw::Geometry& geometry)
      : sc_module(name), geometry_(geometry) {
    using SC_CURRENT_USER_MODULE [[maybe_unused]] = LogFtl;
    SC_METHOD(append);
  }

 private:
  // A new die is erased. The sender holds back what a controller has no room for.
  void append() {
    for (std::uint32_t page = 0; page < pages; ++page) {
      hw::Command& command = commands_.emplace_back();
      command.op = hw::Op::program;
      command.die.way = page % geometry_.ways;
      command.row.page = page / geometry_.ways;
      command.bytes = geometry_.page_size;
      command.request = page;
      command.tag = tag_of(page);
      channel.send(command);
    }
  }

  void done(hw::Command& command) {
    if (command.op == hw::Op::read) {
      pages_verified += command.tag == tag_of(command.request);
      return;
    }
    command.op = hw::Op::read;
    command.tag = 0;
    channel.send(command);
  }

  static hw::Tag tag_of(std::uint64_t page) { return 1000 + page; }

  hw::Geometry geometry_;
  std::deque<hw::Command> commands_;  // Each must live until its response.
};

int sc_main(int /*argc*/, char** /*argv*/) {
  const hw::Config config = tb::load_config({"ics"}, {"drive.channels=1"}).hardware;
  hw::Timeline timeline("timeline");
  hw::Probe probe;
  hw::Flash flash("flash", timeline, config, probe);
  LogFtl ftl("ftl", config.geometry);
  ftl.channel.socket.bind(flash.socket(0));
  sc_core::sc_start();

  std::cout << ftl.pages_verified << " pages written and read back in " << sc_core::sc_time_stamp() << '\n';
  return ftl.pages_verified == LogFtl::pages ? 0 : 1;
}
