#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace nandscope::tb {

/// A file that appears whole or not at all: an earlier one of that name is untouched until commit().
/// `-`, devices and pipes are written directly. Open it before the work, so that a bad path fails at once.
class OutputFile {
 public:
  /// Throws an InputError if the path cannot be written, or names the same file as one of `in_use`.
  explicit OutputFile(std::string path, const std::vector<std::string>& in_use = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// These throw a RunError on a full disk or a closed pipe. Writes are buffered.
  void write(std::string_view text);
  void flush();
  void commit();

  /// If commit() would replace a file, it goes to NAME.partial.EXTENSION instead, and this returns true.
  bool spare_earlier_file(const std::vector<std::string>& in_use);

  const std::string& path() const { return path_; }
  bool is_stdout() const { return file_ == stdout; }

 private:
  bool open_draft();
  std::FILE* stream();
  std::string failure() const;

  std::string path_;
  std::string target_;  // The path with its links followed.
  std::string draft_;   // Empty when writing directly, and after commit().
  std::FILE* file_ = nullptr;
  std::string lost_;  // Why a write failed, if one has.
};

/// Writes to standard output, with the errors of OutputFile.
void print(std::string_view text);

}  // namespace nandscope::tb
