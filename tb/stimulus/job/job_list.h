// fio's jobs as options with values, whichever way they were written down.
#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace nandscope::tb {

struct JobOption {
  std::string name;  ///< As the user spells it.
  std::string value;
  std::string place;  ///< File and line.

  /// Throws an InputError that gives the place and the option.
  [[noreturn]] void refuse(const std::string& problem) const;
};

/// What fio measured of a job's reads or writes, by the names that `measured` has in a result.
using FioFigures = std::map<std::string, double>;

/// A section, with what it inherits from the global ones above it.
struct FioJob {
  std::string name;
  std::string place;
  std::map<std::string, JobOption> options;  ///< By their main names.
  std::array<FioFigures, 2> measured = {};   ///< Of reads and of writes, if the job is from a result.

  /// Null if it is not set.
  const JobOption* find(const std::string& option) const;
  /// As in fio, a later value wins, but a `filename` adds to those before.
  void set(JobOption option);
};

/// Collects jobs in the order written. All errors are InputErrors.
class JobList {
 public:
  /// Starts a job, or more of the global options.
  void open_section(const std::string& name, const std::string& place);
  bool in_section() const { return section_ != nullptr; }
  void set(JobOption option) { section_->set(std::move(option)); }
  /// The jobs that follow have global options of their own, and wait for those so far.
  void start_over();

  std::vector<FioJob> jobs;
  std::vector<std::string> files;  ///< Those that were read.

 private:
  FioJob global_;
  FioJob* section_ = nullptr;
  bool waits_ = false;
};

/// The jobs of a job file, of fio's command line or of its JSON result; at least one. `source` is a file that
/// holds any of those, or the command line itself.
JobList read_jobs(const std::string& source);

/// Whether `source` is no file but a command line.
bool is_fio_command(const std::string& source);

}  // namespace nandscope::tb
