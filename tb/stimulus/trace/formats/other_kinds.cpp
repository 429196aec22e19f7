#include "tb/stimulus/trace/formats/other_kinds.h"

#include <cstdint>

#include "tb/stimulus/trace/fields.h"

namespace nandscope::tb {
namespace {

enum class MarkAt : std::uint8_t { start, anywhere, end_of_name };

struct OtherKind {
  MarkAt place;
  std::string_view mark;
  const char* advice;
};

constexpr const char* from_perfetto = "a Perfetto trace; convert it with traceconv systrace FILE trace.txt";
constexpr const char* from_utf16 = "text in UTF-16; save it as UTF-8, as with iconv -f UTF-16 -t UTF-8";
constexpr const char* from_job = "a job or a result of fio, not a trace; give it to nandscope run with --job";

constexpr OtherKind other_kinds[] = {
    {MarkAt::start, "PERFILE2", "perf's binary file; print it with perf script -i FILE"},
    {MarkAt::start, "\x17\x08\x44tracing", "trace-cmd's binary file; print it with trace-cmd report -i FILE"},
    {MarkAt::anywhere, "TRACE:\nx\x9c",
     "atrace's compressed output; capture it without -z, or convert it with systrace --from-file"},
    {MarkAt::end_of_name, "pftrace", from_perfetto},
    {MarkAt::end_of_name, "perfetto-trace", from_perfetto},
    {MarkAt::end_of_name, ".etl", "Windows' binary event log; print it with xperf -i FILE -o trace.csv"},
    {MarkAt::start, "PK\x03\x04",
     "a zip archive or a spreadsheet; unpack it with unzip, or save the sheet as CSV"},
    {MarkAt::start, "7z\xbc\xaf", "a 7-Zip archive; unpack it with 7z x FILE"},
    {MarkAt::start, "Rar!", "a RAR archive; unpack it with unrar x FILE"},
    {MarkAt::start, "\x04\x22\x4d\x18", "compressed with LZ4; give it as lz4 -dc FILE | nandscope ... -"},
    {MarkAt::anywhere, "ustar", "a tar archive; unpack it with tar -xf FILE"},
    {MarkAt::start, "PAR1", "a Parquet table; export it as CSV, and describe its columns with trace.columns"},
    {MarkAt::start, "SQLite format",
     "an SQLite database; export it as CSV, and describe its columns with trace.columns"},
    {MarkAt::start, "\xff\xfe", from_utf16},
    {MarkAt::start, "\xfe\xff", from_utf16},
    {MarkAt::start, "version https://git-lfs",
     "a pointer of Git LFS; fetch the trace itself with git lfs pull"},
    {MarkAt::anywhere, "\"fio version\"", from_job},
    {MarkAt::anywhere, "[global]", from_job},
    {MarkAt::end_of_name, ".fio", from_job},
    {MarkAt::anywhere, "$timescale", "a waveform; give it to nandscope check"},
    {MarkAt::anywhere,
     "avg-cpu:", "iostat's output, which has no single requests; capture them with blktrace"},
    {MarkAt::start, "execve(",
     "strace's output, which has no addresses on a drive; capture them with blktrace"},
    {MarkAt::anywhere, "TIME(ms)",
     "bpftrace's biosnoop, which has no addresses; capture them with BCC's biosnoop"},
    {MarkAt::start, "Tracing block I/O",
     "a tool's digest of block events; capture them with perf record -a -e block:block_rq_issue"},
};

}  // namespace

bool is_web_page(std::string_view start) {
  const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (first == start.npos) return false;
  return Field{start.substr(first, 14)}.is("<!doctype html") || Field{start.substr(first, 5)}.is("<html");
}

const char* other_kind(std::string_view name, std::string_view start) {
  for (const auto& [place, mark, advice] : other_kinds) {
    const bool found = place == MarkAt::end_of_name
                           ? name.size() >= mark.size() && name.substr(name.size() - mark.size()) == mark
                           : start.find(mark) <= (place == MarkAt::start ? 0 : start.size());
    if (found) return advice;
  }
  return nullptr;
}

}  // namespace nandscope::tb
