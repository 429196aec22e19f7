#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tb/stimulus/trace/options.h"
#include "tb/stimulus/trace/record.h"

namespace nandscope::tb {

inline constexpr std::uint64_t sector_bytes = 512;
inline constexpr std::string_view five_columns = "time,device,offset,size,op";

/// Turns the lines of one file into records.
class Parser {
 public:
  virtual ~Parser() = default;

  /// Returns false for a line that is in order but holds no request. Throws BadLine.
  virtual bool parse(const Fields& fields, Record& record) = 0;

  /// Sees each title or header line. Throws BadLine if it shows that the columns are not the format's.
  virtual void read_header(const Fields&) {}

  /// Whether a last line without a line end stops before its request does.
  virtual bool is_cut(const Fields& fields) const = 0;

  /// The step of the file's clock if it is a millisecond or more, or else 0.
  virtual Time tick() const { return 0; }

  /// The column that holds a request's time as it is, if there is one.
  virtual std::optional<std::size_t> time_column() const { return std::nullopt; }

  /// What it has assumed or left out so far, as sentences.
  virtual std::vector<std::string> notes() const { return {}; }
};

/// What one count of a time, an offset and a size stands for.
struct TraceUnits {
  Time time = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool decimal_times = false;  ///< The format has fractions of its time unit.

  std::uint64_t offset_of(const Field& field) const { return scaled(field, offset, "offset"); }
  std::uint64_t size_of(const Field& field) const { return scaled(field, size, "size"); }

 private:
  static std::uint64_t scaled(const Field& field, std::uint64_t unit, const char* what) {
    std::uint64_t bytes = 0;
    if (__builtin_mul_overflow(field.count(what), unit, &bytes) || bytes >> 62) refuse_huge(field, what);
    return bytes;
  }
  [[noreturn]] static void refuse_huge(const Field& field, const char* what);
};

/// How the op column tells a read from a write.
struct OpCodes {
  enum Kind : std::uint8_t {
    words,      ///< Those below, and names such as R, Read and trim.
    exactly,    ///< Only those below.
    hex_flags,  ///< Bit 0 means a read.
  };
  Kind kind = words;
  std::string_view read = {};  ///< Lists with commas.
  std::string_view write = {};
};

/// The first lines of a file.
struct Sample {
  std::vector<std::string_view> lines;
  Separator separator = Separator::blanks;
};

struct Format;

struct ParserSetup {
  const Format& format;
  const TraceOptions& options;
  TraceUnits units;  ///< The format's, with the options applied.
  const Sample& sample;
  Devices& devices;
};

std::unique_ptr<Parser> make_column_parser(const ParserSetup& setup);
std::unique_ptr<Parser> make_biosnoop_parser(const ParserSetup& setup);
std::unique_ptr<Parser> make_blkparse_parser(const ParserSetup& setup);
std::unique_ptr<Parser> make_etw_parser(const ParserSetup& setup);
std::unique_ptr<Parser> make_fio_parser(const ParserSetup& setup);
std::unique_ptr<Parser> make_fio_latency_parser(const ParserSetup& setup);
std::unique_ptr<Parser> make_ftrace_parser(const ParserSetup& setup);
std::unique_ptr<Parser> make_nvme_parser(const ParserSetup& setup);

bool is_biosnoop_line(const Fields& fields);
bool is_blkparse_event(const Fields& fields);
bool is_etw_line(const Fields& fields);
bool is_fio_header(const Fields& fields);
bool is_fio_latency(const Fields& fields);
bool is_ftrace_event(const Fields& fields);
bool is_nvme_event(const Fields& fields);

/// How a format is told from the others without `--format`.
struct Evidence {
  bool (*line)(const Fields&) = nullptr;  ///< One such line settles it.
  /// Or the lines parse, and give requests like this.
  bool (*request)(const Fields&, const Record&) = nullptr;
  bool (*most_lines)(const Fields&) = nullptr;  ///< Or no other format fits, and most lines are like this.
};

enum class Style : std::uint8_t {
  table,         ///< A spreadsheet may have saved it, with any separator.
  words,         ///< A tool's own output, as for Separator::words.
  block_events,  ///< The same, or binary, with several events for each request.
};

struct Format {
  std::string_view name;
  std::string_view summary;
  TraceUnits units;
  Evidence evidence;
  /// For the column parser: each column's role, or - to ignore it. A final ... allows more columns.
  std::string_view columns = {};
  OpCodes ops = {};
  /// Null for blktrace's binary files.
  std::unique_ptr<Parser> (*make_parser)(const ParserSetup&) = make_column_parser;
  Style style = Style::table;
};

const std::vector<Format>& formats();

/// Throws an InputError if there is none of this name.
const Format& format_named(std::string_view name);

/// The format's units with the options applied. Throws an InputError if one stays unknown, or if an option
/// does not apply to the format.
TraceUnits units_of(const Format& format, const TraceOptions& options);

}  // namespace nandscope::tb
