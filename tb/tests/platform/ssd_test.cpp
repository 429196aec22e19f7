#include <gtest/gtest-spi.h>
#include <nlohmann/json.hpp>

#include "ftl/drive/drive.h"
#include "tb/platform/placement.h"
#include "tb/run/results.h"
#include "tb/run/simulation.h"
#include "tb/run/workloads.h"
#include "tb/tests/platform/rig.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::tb {
namespace {

using Op = Maintenance::Op;
using sc_core::sc_time_stamp;
constexpr std::size_t page = 4 * KiB;

// Command, tR, interrupt, status read, data-out command, and the burst at 2.5 ns a byte.
constexpr std::uint64_t lone_read_ns = 150 + 80'000 + 30 + 190 + 150 + page * 5 / 2;

class AtResolution : public testing::TestWithParam<sc_core::sc_time_unit> {};
INSTANTIATE_TEST_SUITE_P(Ssd, AtResolution, testing::Values(sc_core::SC_NS, sc_core::SC_PS, sc_core::SC_FS));

TEST_P(AtResolution, LoneReadTakesItsClosedFormAfterTheAnnotatedDelay) {
  Rig rig(small_drive());
  sc_core::sc_set_time_resolution(1, GetParam());  // Still allowed after the drive has been made.
  in_thread([&] {
    rig.blocking(rig.read(0, page), nanoseconds(700));
    const sc_time start = nanoseconds(700 + lone_read_ns);
    EXPECT_EQ(sc_time_stamp(), start);
    Transfer& read = rig.non_blocking(rig.read(page, page), nanoseconds(300));
    EXPECT_EQ(read.at[tlm::END_REQ] - start, nanoseconds(300));
    EXPECT_EQ(read.at[tlm::BEGIN_RESP] - start, nanoseconds(300 + lone_read_ns));
  });
  EXPECT_NEAR(rig.ssd.results()["host"]["latency_us"]["read"]["mean"], lone_read_ns / 1e3, 1e-9);
}

/// Random requests of every kind in a share of the drive, checked against a plain array.
void exercise(Rig& rig, unsigned user, unsigned users, std::uint64_t unit, const sc_time& tick) {
  Random random(user);
  const std::uint64_t share = rig.ssd.capacity() / users, base = user * share;
  Bytes memory(share);
  const auto send = [&](Transfer& transfer) -> Transfer& {
    const sc_time delay = tick * static_cast<double>(random.below(2) * random.below(5000));
    return random.chance(0.25) ? rig.blocking(transfer, delay) : rig.non_blocking(transfer, delay);
  };
  for (int i = 0; i < 200; ++i) {
    const std::uint64_t bytes = 1 + random.below(3 * page), offset = random.below(share - bytes);
    const std::uint64_t address = base + offset, kind = random.below(20);
    unsigned char* const held = &memory[offset];
    if (kind < 10) {
      std::generate_n(held, bytes, [&] { return random.next(); });
      ASSERT_TRUE(send(rig.write(address, Bytes(held, held + bytes))).is_response_ok());
    } else if (kind < 17) {
      ASSERT_TRUE(send(rig.read(address, bytes)).data == Bytes(held, held + bytes));
    } else if (kind == 17) {
      ASSERT_TRUE(send(rig.maintain(Op::trim, address, bytes)).is_response_ok());
      for (std::uint64_t whole = divide_up(address, unit); whole < (address + bytes) / unit; ++whole)
        std::fill_n(&memory[whole * unit - base], unit, 0);
    } else if (kind == 18) {
      ASSERT_TRUE(send(rig.maintain(Op::flush)).is_response_ok());
    } else {
      ASSERT_TRUE(send(rig.read(rig.ssd.capacity(), 1)).is_response_error());
    }
  }
}

TEST_P(AtResolution, RandomTrafficOnSeveralDrivesKeepsPhaseOrderAndBytes) {
  constexpr unsigned users = 10, depth = 6;
  sc_core::sc_set_time_resolution(1, GetParam());
  const std::vector<std::string> variants[] = {
      {"bus.rate=666"},
      {"ftl.write_buffer=32KiB", "host.link.bandwidth=100MB/s", "host.link.latency=2us",
       "controller.scheme=pcs"},
      {"ftl.copyback=true", "ftl.scheduler=read-first", "bus.timing=onfi"},
      {"ftl.mapping_unit=1KiB", "ftl.superblock=drive", "ftl.write_buffer=16KiB", "ftl.read_ahead=16KiB"}};
  std::deque<Rig> rigs;
  unsigned ended = 0;
  for (std::vector<std::string> settings : variants) {
    settings.push_back("host.queue_depth=" + std::to_string(depth));
    const Config config = small_drive(settings);
    const std::uint64_t unit = ftl::mapping_unit(config.hardware.geometry, config.ftl);
    Rig& rig = rigs.emplace_back(config);
    rig.longest_response_ns = 200'000;
    for (unsigned user = 0; user < users; ++user) {
      sc_core::sc_spawn([&, user, unit] {
        exercise(rig, user, users, unit, sc_time(1, GetParam()));
        ++ended;
      });
    }
  }
  sc_core::sc_start();
  EXPECT_EQ(ended, users * rigs.size());
  for (Rig& rig : rigs) {
    const Json results = rig.ssd.results();
    EXPECT_TRUE(passed(results)) << results["errors"];
    EXPECT_GT(results["ftl"]["gc_page_moves"], 0);
    EXPECT_GT(results["flash"]["sneaks"], 0);
    EXPECT_EQ(rig.monitor.most_open, depth);
    EXPECT_GT(rig.requests_held, 0);
    EXPECT_GT(rig.requests_taken, 0);
  }
}

TEST(PhaseMonitor, NoticesAResponseInsideAnother) {
  PhaseMonitor monitor;
  Transfer first(tlm::TLM_READ_COMMAND, 0, {}), next(tlm::TLM_READ_COMMAND, 0, {});
  for (Transfer* transfer : {&first, &next}) {
    transfer->set_response_status(tlm::TLM_OK_RESPONSE);
    monitor.see(*transfer, tlm::BEGIN_REQ, {});
    monitor.see(*transfer, tlm::END_REQ, {});
  }
  monitor.see(first, tlm::BEGIN_RESP, {});
  EXPECT_NONFATAL_FAILURE(monitor.see(next, tlm::BEGIN_RESP, {}), "exclusion");
}

TEST(Ssd, FullQueueWithholdsEndReqUntilAResponseHasEnded) {
  Rig rig(small_drive({"host.queue_depth=2"}));
  rig.longest_response_ns = 1000;
  in_thread([&] {
    Transfer& first = rig.begin(rig.read(0, page));
    EXPECT_EQ(rig.begin(rig.read(page, page)).at[tlm::END_REQ], sc_time());
    Transfer& third = rig.non_blocking(rig.read(2 * page, page));
    EXPECT_EQ(first.at[tlm::BEGIN_RESP], nanoseconds(lone_read_ns + 190));  // And the other die's status.
    EXPECT_EQ(third.at[tlm::END_REQ], first.at[tlm::END_RESP]);
  });
}

TEST(Ssd, BadPayloadsGetTheirErrorsOnBothInterfacesAndChangeNothing) {
  Rig rig(small_drive());
  const std::uint64_t end = rig.ssd.capacity();
  unsigned char enables = 0xff;
  const std::pair<tlm::tlm_response_status, std::function<void(Transfer&)>> cases[] = {
      {tlm::TLM_ADDRESS_ERROR_RESPONSE, [&](Transfer& bad) { bad.set_address(end); }},
      {tlm::TLM_ADDRESS_ERROR_RESPONSE, [&](Transfer& bad) { bad.set_address(end - 7); }},
      {tlm::TLM_ADDRESS_ERROR_RESPONSE, [](Transfer& bad) { bad.set_address(~0ULL); }},
      {tlm::TLM_BURST_ERROR_RESPONSE, [](Transfer& bad) { bad.set_streaming_width(4); }},
      {tlm::TLM_BURST_ERROR_RESPONSE, [](Transfer& bad) { bad.set_data_length(0); }},
      {tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE, [&](Transfer& bad) { bad.set_byte_enable_ptr(&enables); }},
      {tlm::TLM_COMMAND_ERROR_RESPONSE, [](Transfer& bad) { bad.set_extension(new Maintenance(Op::flush)); }},
      {tlm::TLM_GENERIC_ERROR_RESPONSE, [](Transfer& bad) { bad.set_data_ptr(nullptr); }},
      {tlm::TLM_OK_RESPONSE, [](Transfer& idle) { idle.set_command(tlm::TLM_IGNORE_COMMAND); }}};
  in_thread([&] {
    for (const auto& [status, spoil] : cases) {
      for (const bool blocks : {true, false}) {
        Transfer& transfer = rig.write(0, Bytes(8, 1));
        spoil(transfer);
        EXPECT_EQ((blocks ? rig.blocking(transfer) : rig.non_blocking(transfer)).get_response_status(),
                  status);
      }
    }
    EXPECT_EQ(rig.blocking(rig.maintain(Op::trim, 1, ~0ULL)).get_response_status(),
              tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(rig.blocking(rig.read(0, 8)).data, Bytes(8, 0));
    EXPECT_TRUE(rig.blocking(rig.read(end - 8, 8)).is_response_ok());
    tlm::tlm_dmi dmi;
    EXPECT_FALSE(rig.socket->get_direct_mem_ptr(rig.read(0, 8), dmi));
  });
  EXPECT_EQ(rig.ssd.results()["host"]["requests"], 2);
}

TEST(Ssd, ReportsAnInitiatorThatBreaksTheProtocolAndIgnoresItsOwnPhases) {
  TLM_DECLARE_EXTENDED_PHASE(own_phase);
  Rig rig(small_drive());
  in_thread([&] {
    const auto call = [&](tlm::tlm_phase phase) {
      sc_time delay = nanoseconds(1);
      return rig.socket->nb_transport_fw(rig.read(0, 1), phase, delay);
    };
    EXPECT_EQ(call(own_phase), tlm::TLM_ACCEPTED);
    EXPECT_THROW(call(tlm::END_RESP), sc_core::sc_report);
    EXPECT_THROW(call(tlm::BEGIN_RESP), sc_core::sc_report);
    sc_core::sc_spawn([&] { rig.non_blocking(rig.read(0, 1), nanoseconds(10)); });
    sc_core::wait(nanoseconds(5));
    EXPECT_THROW(call(tlm::BEGIN_REQ), sc_core::sc_report);
  });
}

TEST(Ssd, CallersThatLeaveGiveTheirPlacesBack) {
  Rig rig(small_drive({"host.queue_depth=1"}));
  in_thread([&] {
    const auto read_from_stack = [&] {
      Transfer read(tlm::TLM_READ_COMMAND, 0, Bytes(page));
      rig.blocking(read);
      ADD_FAILURE() << "it was to be killed";
    };
    sc_core::sc_process_handle served = sc_core::sc_spawn(read_from_stack),
                               waiting = sc_core::sc_spawn(read_from_stack);
    sc_core::wait(nanoseconds(10));
    served.kill();
    waiting.kill();
    rig.abandon = true;
    Transfer& write = rig.begin(rig.write(0, Bytes(4, 9)));
    EXPECT_EQ(rig.blocking(rig.read(0, 4)).data, Bytes(4, 9));
    EXPECT_EQ(write.at.count(tlm::BEGIN_RESP), 0);
  });
  EXPECT_TRUE(passed(rig.ssd.results()));
}

TEST(Ssd, DebugTransportSharesTheBytesAndTakesNoTime) {
  Rig rig(small_drive());
  in_thread([&] {
    EXPECT_EQ(rig.socket->transport_dbg(rig.write(page - 2, {1, 2, 3, 4})), 4);
    EXPECT_EQ(rig.socket->transport_dbg(rig.write(rig.ssd.capacity() - 1, {1, 2})), 1);
    EXPECT_EQ(rig.socket->transport_dbg(rig.read(rig.ssd.capacity(), 1)), 0);
    EXPECT_EQ(rig.ssd.results()["host"]["requests"], 0);
    rig.blocking(rig.write(page, {7}));
    const Bytes expected{0, 1, 2, 7, 4, 0};
    EXPECT_EQ(rig.blocking(rig.read(page - 3, 6)).data, expected);
    Transfer& peek = rig.read(page - 3, 6);
    EXPECT_EQ(rig.socket->transport_dbg(peek), 6);
    EXPECT_EQ(peek.data, expected);
  });
}

TEST(Ssd, ReadsInFlightKeepTheImagesThatLaterRequestsReplace) {
  Rig rig(small_drive());
  in_thread([&] {
    Transfer& blank = rig.begin(rig.read(0, 2));
    rig.begin(rig.write(0, {1, 1}));
    Transfer& first = rig.begin(rig.read(0, 2));
    rig.begin(rig.write(1, {2}));
    Transfer& merged = rig.begin(rig.read(0, 2));
    rig.begin(rig.maintain(Op::trim, 0, page));
    Transfer& trimmed = rig.begin(rig.read(0, 2));
    EXPECT_TRUE(rig.ssd.results()["partial"]);
    EXPECT_EQ(rig.await(blank).data, (Bytes{0, 0}));
    EXPECT_EQ(rig.await(first).data, (Bytes{1, 1}));
    EXPECT_EQ(rig.await(merged).data, (Bytes{1, 2}));
    EXPECT_EQ(rig.await(trimmed).data, (Bytes{0, 0}));
  });
  EXPECT_FALSE(rig.ssd.results()["partial"]);
}

TEST(Ssd, WrongPageFromFlashIsAnErrorResponse) {
  Rig rig(small_drive({"checks.data=false"}));
  in_thread([&] {
    rig.blocking(rig.write(0, Bytes(2 * page, 1)));
    rig.ssd.drive().flash().cells(hw::DieId{0}).erase(0, 0);
    EXPECT_EQ(rig.blocking(rig.read(0, 4)).get_response_status(), tlm::TLM_GENERIC_ERROR_RESPONSE);
  });
  EXPECT_EQ(rig.ssd.results()["checks"]["data_mismatches"], 1);
}

TEST(Ssd, UncorrectableReadIsAnErrorResponse) {
  Rig rig(small_drive({"nand.read_retry_rate=1"}));
  in_thread([&] {
    EXPECT_TRUE(rig.blocking(rig.write(0, Bytes(page))).is_response_ok());
    EXPECT_EQ(rig.blocking(rig.read(0, page)).get_response_status(), tlm::TLM_GENERIC_ERROR_RESPONSE);
    EXPECT_TRUE(rig.blocking(rig.write(0, Bytes(page))).is_response_ok());
  });
}

TEST(Ssd, PlacementsGetProgramsOfTheirOwnAndAnUnknownOneIsRefused) {
  Rig rig(
      small_drive({"ftl.spare=0.5", "ftl.placements=2", "ftl.mapping_unit=1KiB", "ftl.write_buffer=16KiB"}));
  in_thread([&] {
    for (const std::uint32_t number : {0, 1, 2}) {
      Transfer& write = rig.write(number * KiB, Bytes(KiB, 1));
      write.set_extension(new Placement(number));
      EXPECT_EQ(rig.blocking(write).is_response_ok(), number < 2);
    }
    rig.blocking(rig.maintain(Maintenance::Op::flush));
  });
  EXPECT_EQ(rig.ssd.results()["ftl"]["page_programs"], 2);
}

TEST(Ssd, FlushWaitsForTheBufferedProgram) {
  Rig rig(small_drive({"ftl.write_buffer=64KiB", "ftl.buffer_bandwidth=0"}));
  in_thread([&] {
    rig.blocking(rig.write(0, Bytes(page, 1)));
    EXPECT_EQ(sc_time_stamp(), sc_time());
    rig.blocking(rig.maintain(Op::flush));
    EXPECT_EQ(sc_time_stamp(), nanoseconds(150 + page * 5 / 2 + 700'000 + 30 + 190));
  });
}

TEST(Ssd, WithoutBytesItLeavesTheDataAlone) {
  SsdOptions options;
  options.store_bytes = false;
  Rig rig(small_drive(), options);
  in_thread([&] {
    EXPECT_EQ(rig.blocking(rig.read(0, page)).data, Bytes(page, 0xee));
    EXPECT_EQ(sc_time_stamp(), nanoseconds(lone_read_ns));
    EXPECT_EQ(rig.socket->transport_dbg(rig.read(0, 1)), 0);
  });
}

TEST(Ssd, WaveformAppearsWhenItIsFinished) {
  const Scratch scratch;
  SsdOptions options;
  options.wave.path = "ssd.vcd";
  options.wave.markers.assign(100, 5);
  Rig rig(small_drive(), options);
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  in_thread([&] { rig.blocking(rig.read(0, page)); });
  EXPECT_FALSE(std::filesystem::exists("ssd.vcd"));
  EXPECT_EQ(rig.ssd.finish_waveform(), "");
  const std::string die_ready = "\n#" + std::to_string((150 + 80'000) * ns) + '\n';
  EXPECT_NE(contents("ssd.vcd").find(die_ready), std::string::npos);
  const std::string markers = " -1 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5\n";  // A to Z.
  EXPECT_NE(contents("ssd.gtkw").find(markers), std::string::npos);
}

TEST(Ssd, NamesWhatHoldsUpAClosedLoop) {
  // 10 threads that each wait for their read keep 4 dies busy, though chance leaves one idle now and then.
  Rig rig(small_drive({"ftl.prefill=1", "bus.rate=4000"}));
  Random random(1);
  for (int thread = 0; thread < 10; ++thread) {
    sc_core::sc_spawn([&] {
      for (int i = 0; i < 100; ++i)
        rig.blocking(rig.read(random.below(rig.ssd.capacity() / page) * page, page));
    });
  }
  sc_core::sc_start();
  const Json found = rig.ssd.results()["bottleneck"];
  ASSERT_LT(found["utilisation"]["dies"], 0.95) << "busy enough to be named under any load";
  EXPECT_EQ(found["resource"], "dies");
}

TEST(Ssd, GivesTheResultsOfRunForTheSameRequests) {
  const Config config = small_drive({"workload.requests=1500", "workload.reads=0.5", "workload.size=6KiB",
                                     "workload.rate=1500", "host.warmup=100", "host.link.latency=1us"});
  Rig rig(config);
  sc_core::sc_spawn([&] {
    const std::vector<HostStream> streams = open_streams(config);
    for (Access access; streams[0].source->next(access);) {
      sc_core::wait(sc_time::from_value(access.time) - sc_time_stamp());
      rig.begin(access.op == ftl::RequestOp::read ? rig.read(access.offset, access.bytes)
                                                  : rig.write(access.offset, Bytes(access.bytes)));
    }
  });
  Json expected = Simulation(config).run(), results = rig.ssd.results();
  ASSERT_GT(expected["ftl"]["gc_page_moves"], 0);
  expected["config"]["workload"] = results["config"]["workload"];
  EXPECT_EQ(results["module"], rig.ssd.name());
  results.erase("module");
  // Only `run` knows that these arrivals did not wait for the drive.
  for (Json* each : {&expected, &results}) each->at("bottleneck") = each->at("bottleneck")["utilisation"];
  // And that the load is constant and uniform, which its notes make use of. The verdicts must agree.
  for (Json* each : {&expected, &results}) each->erase("notes");
  EXPECT_EQ(Json::diff(expected, results), Json::array());
}

}  // namespace
}  // namespace nandscope::tb
