// The table of trace formats.
#include "tb/stimulus/trace/formats/format.h"

#include <fmt/format.h>

#include "hw/base/error.h"
#include "tb/io/names.h"
#include "tb/io/words.h"
#include "tb/stimulus/trace/trace.h"

namespace nandscope::tb {
namespace {

constexpr std::uint64_t sector = sector_bytes;
constexpr bool with_fractions = true;

bool any_request(const Fields&, const Record&) { return true; }
bool whole_sectors(const Fields&, const Record& record) { return record.bytes % sector == 0; }

/// Whether the time, taken as Unix time, lies in this century.
bool dated(const Fields&, const Record& record) {
  constexpr Stamp year = Stamp{365} * day;
  return record.time > 30 * year && record.time < 130 * year;
}

/// A small unit number and decimal seconds tell SPC from the like of "time,offset,size,op,latency".
bool like_spc(const Fields& fields, const Record&) {
  return fields[0].plain && fields[0].digits < 256 && !fields[4].plain;
}

constexpr OpCodes one_is_read{OpCodes::exactly, "1", "0"};

}  // namespace

const std::vector<Format>& formats() {
  // clang-format off
  static const std::vector<Format> table = {
      {"msr", "MSR Cambridge: time (100 ns), host, disk, Read|Write, offset and size (bytes), response",
       {100 * ns, 1, 1}, {nullptr, any_request}, "time,device,device,op,offset,size,-"},
      {"spc", "UMass/SPC: ASU, offset (sectors), size (bytes), r|w, time (s)",
       {second, sector, 1, with_fractions}, {nullptr, like_spc}, "device,offset,size,op,time,..."},
      {"mqsim", "MQSim: time (ns), device, offset and size (sectors), 1 for a read or 0",
       {ns, sector, sector}, {}, five_columns, one_is_read},
      {"ssdsim", "SSDsim: the same as mqsim",
       {ns, sector, sector}, {}, five_columns, one_is_read},
      {"disksim", "DiskSim: time (ms), device, offset and size (sectors), flags with bit 0 set for a read",
       {ms, sector, sector, with_fractions}, {}, five_columns, {OpCodes::hex_flags}},
      {"fiu", "FIU: time (ns), pid, process, offset and size (sectors), R|W, major, minor, digest",
       {ns, sector, sector}, {nullptr, any_request}, "time,-,-,offset,size,op,device,device,-"},
      {"blkparse", "blkparse's default text output",
       {second, sector, sector}, {is_blkparse_event}, {}, {}, make_blkparse_parser, Style::block_events},
      {"blktrace", "blktrace's binary files: name one NAME.blktrace.N, and those of all CPUs are read",
       {ns, sector, 1}, {}, {}, {}, nullptr, Style::block_events},
      {"ftrace", "the block_rq_issue events, as ftrace, trace-cmd report, perf script or systrace prints them",
       {second, sector, sector}, {is_ftrace_event}, {}, {}, make_ftrace_parser, Style::block_events},
      {"nvme", "the NVMe driver's nvme_setup_cmd events, as ftrace prints them",
       {second, sector, sector}, {is_nvme_event}, {}, {}, make_nvme_parser, Style::words},
      {"biosnoop", "the output of BCC's biosnoop",
       {second, sector, 1}, {is_biosnoop_line}, {}, {}, make_biosnoop_parser, Style::words},
      {"fio", "fio's iolog, version 2 or 3",
       {us, 1, 1}, {is_fio_header}, {}, {}, make_fio_parser},
      {"fio-latency", "fio's latency log, from write_lat_log with log_offset=1",
       {ms, 1, 1}, {nullptr, nullptr, is_fio_latency}, {}, {}, make_fio_latency_parser},
      {"alibaba", "Alibaba 2020: device, R|W, offset and size (bytes), time (us)",
       {us, 1, 1}, {nullptr, dated}, "device,op,offset,size,time"},
      {"tencent", "Tencent CBS: time (s), offset and size (sectors), 0 for a read or 1, volume",
       {second, sector, sector}, {nullptr, dated}, "time,offset,size,op,device", {OpCodes::exactly, "0", "1"}},
      {"systor", "SYSTOR '17: time (s), response, R|W, LUN, offset and size (bytes)",
       {second, 1, 1, with_fractions}, {nullptr, dated}, "time,-,op?,device,offset,size"},
      {"nexus5", "Nexus 5 BIOTracer: offset (sectors), sectors, bytes, flags with bit 0 set for a write, four times (s)",
       {second, sector, 1, with_fractions}, {nullptr, whole_sectors}, "offset,-,size,op,time,-,-,-",
       {OpCodes::exactly, "0,2,4,6", "1,3,5,7"}},
      {"etw", "Microsoft's ETW text: the DiskRead, DiskWrite and DiskFlush events",
       {us, 1, 1}, {is_etw_line}, {}, {}, make_etw_parser},
      {"columns", "your own: trace.columns, trace.time_unit and trace.address_unit describe it", {}, {}},
  };
  // clang-format on
  return table;
}

std::vector<FormatSummary> trace_formats() {
  std::vector<FormatSummary> summaries;
  for (const Format& format : formats()) summaries.push_back({format.name, format.summary});
  return summaries;
}

const Format& format_named(std::string_view name) {
  return formats()[choose_name("format", name, names_of(formats()))];
}

TraceUnits units_of(const Format& format, const TraceOptions& options) {
  const auto refuse_if = [&](bool set, const char* keys) {
    if (set) throw InputError(fmt::format("{} do not apply to the {} format", keys, format.name));
  };
  refuse_if(
      format.make_parser != make_column_parser &&
          !(options.columns + options.read_ops + options.write_ops + options.trim_ops + options.flush_ops)
               .empty(),
      "trace.columns and the trace.*_ops keys");
  refuse_if(!format.make_parser && (options.time_unit || options.address_unit || options.size_unit),
            "the trace.*_unit keys");

  TraceUnits units = format.units;
  if (options.time_unit) units.time = options.time_unit;
  if (options.address_unit) {
    if (units.size == units.offset) units.size = options.address_unit;
    units.offset = options.address_unit;
  }
  if (options.size_unit) units.size = options.size_unit;
  if (!units.offset) {
    throw InputError("trace.address_unit: say what the offsets of your columns count, such as 1B or 512B");
  }
  if (units.time < 0 || units.time > day)
    throw InputError("trace.time_unit: it must lie between 1ps and a day");
  return units;
}

void TraceUnits::refuse_huge(const Field& field, const char* what) {
  throw BadLine(fmt::format("the {} {} is beyond the limit of 2^62 bytes", what, excerpt(field.text)));
}

}  // namespace nandscope::tb
