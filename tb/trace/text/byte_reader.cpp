#include "tb/trace/text/byte_reader.h"

#include <archive.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "hw/base/error.h"
#include "hw/base/units.h"

namespace nandscope::tb {

// libarchive does not verify gzip's checksum, so zlib reads the file. It hands on unchanged what is not gzip.
struct ByteReader::State {
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file{nullptr, gzclose};
  std::unique_ptr<archive, decltype(&archive_read_free)> codecs{archive_read_new(), archive_read_free};
  std::array<char, 64 * KiB> block;
  off_t size = -1;
  bool reopens = false;
  bool started = false;
  bool empty = false;
  const char* zlib_error = nullptr;

  static la_ssize_t read_block(archive*, void* context, const void** data) {
    State& self = *static_cast<State*>(context);
    *data = self.block.data();
    const int count = gzread(self.file.get(), self.block.data(), self.block.size());
    int status = Z_OK;
    gzerror(self.file.get(), &status);
    if (count > 0 || status == Z_OK) return count;
    self.zlib_error = status == Z_ERRNO       ? std::strerror(errno)
                      : status == Z_BUF_ERROR ? "truncated gzip input"
                                              : "corrupt gzip input";
    return -1;
  }

  [[noreturn]] void fail() const {
    const char* cause = zlib_error ? zlib_error : archive_error_string(codecs.get());
    throw Damage(cause ? cause : "unreadable input");
  }

  void start() {
    started = true;
    for (auto support :
         {archive_read_support_filter_zstd, archive_read_support_filter_xz, archive_read_support_filter_bzip2,
          archive_read_support_format_raw, archive_read_support_format_empty}) {
      support(codecs.get());
    }
    if (archive_read_open(codecs.get(), this, nullptr, read_block, nullptr) != ARCHIVE_OK) fail();
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(codecs.get(), &entry);
    empty = status == ARCHIVE_EOF;
    if (zlib_error || (status != ARCHIVE_OK && !empty)) fail();
  }
};

ByteReader::ByteReader(const std::string& path) : state_(std::make_unique<State>()) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat about {};
  if (descriptor >= 0 && fstat(descriptor, &about) == 0) state_->file.reset(gzdopen(descriptor, "rb"));
  if (!state_->file) throw InputError(fmt::format("{}: cannot open it: {}", path, std::strerror(errno)));
  if (S_ISDIR(about.st_mode)) throw InputError(fmt::format("{}: this is a folder; name a file in it", path));
  if (S_ISREG(about.st_mode)) state_->size = about.st_size;
  state_->reopens = S_ISREG(about.st_mode) && path != "-";
}

ByteReader::~ByteReader() = default;

std::size_t ByteReader::read(char* into, std::size_t most) {
  if (!state_->started) state_->start();
  if (state_->empty) return 0;
  const la_ssize_t count = archive_read_data(state_->codecs.get(), into, most);
  if (count < 0) state_->fail();
  return count;
}

bool ByteReader::can_reopen() const { return state_->reopens; }

double ByteReader::progress() const {
  if (state_->size <= 0) return -1;
  return static_cast<double>(gzoffset(state_->file.get())) / static_cast<double>(state_->size);
}

}  // namespace nandscope::tb
