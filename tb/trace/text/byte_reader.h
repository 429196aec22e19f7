#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

namespace nandscope::tb {

/// The bytes of a file, or of standard input for "-", decompressed if they are gzip, zstd, xz or bzip2.
class ByteReader {
 public:
  /// The file is cut off, corrupt or unreadable from here on.
  struct Damage : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  /// Throws an InputError if the file cannot be opened.
  explicit ByteReader(const std::string& path);
  ~ByteReader();

  /// Returns 0 at the end.
  std::size_t read(char* into, std::size_t most);

  /// False for a pipe, which gives its bytes only once.
  bool can_reopen() const;
  /// The share of the file read so far, or a negative number for a pipe.
  double progress() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace nandscope::tb
