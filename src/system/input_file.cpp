#include "system/input_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/symmetric.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <system_error>

#include "base/error.h"
#include "base/strings.h"

namespace effarchive {
namespace {

namespace io = boost::iostreams;

Error SystemError() { return Error(std::generic_category().message(errno)); }

// Boost's own zstd filter takes a file that was cut short for a whole one. The names are those that Boost calls.
// NOLINTBEGIN(readability-identifier-naming)
class ZstdDecoder {
 public:
  using char_type = char;

  bool filter(const char*& in, const char* in_end, char*& out, const char* out_end, bool is_last) {
    ZSTD_inBuffer input{in, static_cast<std::size_t>(in_end - in), 0};
    ZSTD_outBuffer output{out, static_cast<std::size_t>(out_end - out), 0};
    const std::size_t still_needed = ZSTD_decompressStream(context_.get(), &output, &input);
    in += input.pos;
    out += output.pos;
    const bool has_moved = input.pos + output.pos > 0;
    if (has_moved) is_between_frames_ = still_needed == 0;
    if (ZSTD_isError(still_needed) || (is_last && !has_moved && !is_between_frames_))
      throw std::ios_base::failure("zstd");
    return has_moved || !is_last;
  }
  void close() {}

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool is_between_frames_ = false;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

// The file as a source for Boost's filters.
class InputFile::StoredBytes : public io::source {
 public:
  explicit StoredBytes(InputFile& file) : file_(&file) {}
  std::streamsize read(char* buffer, std::streamsize size) {  // NOLINT(readability-identifier-naming)
    const auto count = static_cast<std::streamsize>(file_->ReadStored(std::span(buffer, size)));
    return count > 0 ? count : -1;
  }

 private:
  InputFile* file_;
};

InputFile::InputFile(const std::string& path)
    : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
  if (descriptor_ < 0) throw SystemError();
  if (struct stat status{}; path != "-" && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    size_ = status.st_size;
    changed_ns_ = status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
  }
}

InputFile::~InputFile() {
  decompressed_.reset();
  close(descriptor_);
}

std::size_t InputFile::Read(std::span<char> buffer) {
  const bool is_first = position_ == 0;
  buffer = buffer.first(ReadDecompressed(buffer));
  const std::string_view text(buffer.data(), buffer.size());
  // Excel's "CSV (Macintosh)" ends its lines in a carriage return alone.
  if (is_first) ends_lines_in_returns_ = !Contains(text, "\n") && Contains(text, "\r");
  if (ends_lines_in_returns_) std::ranges::replace(buffer, '\r', '\n');
  return buffer.size();
}

std::size_t InputFile::ReadDecompressed(std::span<char> buffer) {
  if (!decompressed_) {
    const bool is_first = position_ == 0;
    const std::size_t size = ReadStored(buffer);
    if (is_first) StartDecompressing({buffer.data(), size});
    if (!decompressed_) return size;
  }
  try {
    return decompressed_->read(buffer.data(), std::ssize(buffer)).gcount();
  } catch (const std::ios_base::failure&) {
    throw Error("its compressed data is damaged or cut short");
  }
}

std::string InputFile::ReadTail(std::size_t size) const {
  std::string tail(decompressed_ ? 0 : std::min<std::size_t>(size, size_), '\0');
  const ssize_t count = tail.empty() ? 0 : pread(descriptor_, tail.data(), tail.size(), size_ - std::ssize(tail));
  if (count < 0) throw SystemError();
  tail.resize(count);
  return tail;
}

std::size_t InputFile::ReadStored(std::span<char> buffer) {
  std::size_t filled = read_ahead_.copy(buffer.data(), buffer.size());
  read_ahead_.erase(0, filled);
  // A file is read to the size it had when opened, which spares many small files a call each.
  while (filled < buffer.size() && (size_ == 0 || position_ < size_)) {
    const ssize_t count = read(descriptor_, buffer.data() + filled, buffer.size() - filled);
    if (count < 0 && errno != EINTR) throw SystemError();
    if (count == 0) break;
    filled += std::max<ssize_t>(count, 0);
    position_ += std::max<ssize_t>(count, 0);
  }
  return filled;
}

void InputFile::StartDecompressing(std::string_view first_bytes) {
  constexpr std::streamsize kBufferSize = 64 * 1024;
  const auto start = [&](auto filter) {
    auto stream = std::make_unique<io::filtering_istream>();
    stream->push(filter, kBufferSize);
    stream->push(StoredBytes(*this), kBufferSize);
    stream->exceptions(std::ios::badbit);
    read_ahead_ = first_bytes;
    decompressed_ = std::move(stream);
  };
  if (first_bytes.starts_with("\x1f\x8b")) start(io::gzip_decompressor());
  if (first_bytes.starts_with("\x28\xb5\x2f\xfd")) start(io::symmetric_filter<ZstdDecoder>(kBufferSize));
  if (first_bytes.starts_with("BZh")) start(io::bzip2_decompressor());
  if (first_bytes.starts_with("\xfd\x37zXZ")) start(io::lzma_decompressor());
}

}  // namespace effarchive
