#include "system/decompression.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/symmetric.hpp>
#include <memory>

#include "base/error.h"

namespace effarchive {
namespace {

namespace io = boost::iostreams;

constexpr std::streamsize kStoredBytesAtOnce = 128 * 1024;

// The names in these classes are those that Boost calls.
// NOLINTBEGIN(readability-identifier-naming)

// Boost's own zstd filter takes a file that was cut short for a whole one.
class ZstdDecoder {
 public:
  using char_type = char;

  bool filter(const char*& in, const char* in_end, char*& out, const char* out_end, bool is_last) {
    ZSTD_inBuffer input{in, static_cast<std::size_t>(in_end - in), 0};
    const char* const out_start = out;
    // A call stops at the end of a frame, and Boost drops what is left unless the output is full.
    do {
      ZSTD_outBuffer output{out, static_cast<std::size_t>(out_end - out), 0};
      const std::size_t taken = input.pos;
      const std::size_t still_needed = ZSTD_decompressStream(context_.get(), &output, &input);
      if (ZSTD_isError(still_needed)) throw std::ios_base::failure("zstd");
      if (input.pos > taken || output.pos > 0) is_between_frames_ = still_needed == 0;
      out += output.pos;
    } while (input.pos < input.size && out < out_end);
    in += input.pos;
    const bool has_ended = is_last && out == out_start;
    if (has_ended && !is_between_frames_) throw std::ios_base::failure("zstd");
    return !has_ended;
  }
  void close() {}

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool is_between_frames_ = false;
};

// ISA-L inflates three times as fast as zlib. Boost reads each member's header and footer, since ISA-L 2.30 loses its
// place in a header that arrives in two parts.
class GzipDecoder {
 public:
  using char_type = char;

  GzipDecoder() { StartMember(); }

  bool filter(const char*& in, const char* in_end, char*& out, const char* out_end, bool is_last) {
    const char* const out_start = out;
    do {
      if (footer_.done() && in < in_end) StartMember();
      while (!header_.done() && in < in_end) header_.process(*in++);
      if (header_.done() && !is_inflated()) Inflate(in, in_end, out, out_end);
      if (is_inflated()) ReadFooter(in, in_end);
    } while (in < in_end && out < out_end);
    const bool has_ended = is_last && out == out_start;
    if (has_ended && !footer_.done()) throw std::ios_base::failure("gzip");
    return !has_ended;
  }
  void close() {}

 private:
  bool is_inflated() const { return state_.block_state == ISAL_BLOCK_FINISH; }

  void StartMember() {
    header_.reset();
    footer_.reset();
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR;
  }

  void Inflate(const char*& in, const char* in_end, char*& out, const char* out_end) {
    state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in));
    state_.avail_in = in_end - in;
    state_.next_out = reinterpret_cast<std::uint8_t*>(out);
    state_.avail_out = out_end - out;
    if (isal_inflate(&state_) != ISAL_DECOMP_OK) throw std::ios_base::failure("gzip");
    in = reinterpret_cast<const char*>(state_.next_in);
    out = reinterpret_cast<char*>(state_.next_out);
    if (!is_inflated()) return;
    // The footer starts in the bits that were read ahead, at a whole byte.
    for (int bit = state_.read_in_length % 8; bit < state_.read_in_length; bit += 8) {
      footer_.process(static_cast<char>(state_.read_in >> bit));
    }
  }

  void ReadFooter(const char*& in, const char* in_end) {
    while (!footer_.done() && in < in_end) footer_.process(*in++);
    if (footer_.done() && footer_.crc() != state_.crc) throw std::ios_base::failure("gzip");
  }

  io::detail::gzip_header header_;
  io::detail::gzip_footer footer_;
  inflate_state state_{};
};

// The bytes that told the compression, and then the rest.
struct StoredBytes : io::source {
  std::streamsize read(char* buffer, std::streamsize size) {
    const std::size_t count = first.empty() ? rest(std::span(buffer, size)) : first.copy(buffer, size);
    first.erase(0, count);
    return count > 0 ? static_cast<std::streamsize>(count) : -1;
  }

  std::string first;
  ByteSource rest;
};

// NOLINTEND(readability-identifier-naming)

ByteSource ReadThrough(auto filter, StoredBytes stored) {
  return [filter, stored = std::move(stored), has_ended = false](std::span<char> buffer) mutable -> std::size_t {
    try {
      const std::streamsize size = has_ended ? 0 : filter.read(stored, buffer.data(), std::ssize(buffer));
      has_ended = size < std::ssize(buffer);
      return std::max<std::streamsize>(size, 0);
    } catch (const std::ios_base::failure&) {
      throw Error("its compressed data is damaged or cut short");
    }
  };
}

}  // namespace

ByteSource Decompressed(std::string_view first_bytes, ByteSource stored) {
  const auto through = [&](auto filter) {
    return ReadThrough(filter, {.first = std::string(first_bytes), .rest = std::move(stored)});
  };
  if (first_bytes.starts_with("\x1f\x8b")) return through(io::symmetric_filter<GzipDecoder>(kStoredBytesAtOnce));
  if (first_bytes.starts_with("\x28\xb5\x2f\xfd"))
    return through(io::symmetric_filter<ZstdDecoder>(kStoredBytesAtOnce));
  if (first_bytes.starts_with("BZh")) return through(io::bzip2_decompressor());
  if (first_bytes.starts_with("\xfd\x37zXZ")) return through(io::lzma_decompressor());
  return nullptr;
}

}  // namespace effarchive
