// The numbers and strings that everything in an archive is written in.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "archive/store/errors.h"
#include "base/number.h"

namespace effarchive {

[[noreturn]] void ThrowUnknownLayout(const char* what);

// For decoders. What reaches one has passed its checksum, so it is no damage if it makes no sense.
inline void Require(bool holds, const char* otherwise) {
  if (!holds) ThrowUnknownLayout(otherwise);
}

class ByteWriter {
 public:
  // Seven bits a byte, the lowest first.
  [[gnu::always_inline]] void Varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
    bytes_.push_back(static_cast<char>(value));
  }
  void Raw(std::string_view raw) { bytes_.append(raw); }
  void String(std::string_view text) {
    Varint(text.size());
    Raw(text);
  }

  // The same calls as ByteReader's, so that one function can list a structure's members for both.
  void Field(std::integral auto value) { Varint(static_cast<std::uint64_t>(value)); }
  void Field(Number value) { Varint(value ? (static_cast<std::uint64_t>(*value) << 1 ^ (*value >> 63)) + 1 : 0); }
  void Field(const std::string& text) { String(text); }
  void Fields(const auto&... values) { (Field(values), ...); }

  const std::string& bytes() const { return bytes_; }
  std::string Take() { return std::move(bytes_); }
  void Clear() { bytes_.clear(); }

 private:
  std::string bytes_;
};

// Throws a NewerError rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t Varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(Raw(1).front());
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    ThrowUnknownLayout("a number has no end");
  }
  std::string_view Raw(std::size_t size) {
    Require(size <= rest_.size(), "a block ends early");
    const std::string_view raw(rest_.data(), size);
    rest_.remove_prefix(size);
    return raw;
  }
  std::string_view String() { return Raw(Varint()); }

  template <std::integral Integer>
  void Field(Integer& value) {
    value = static_cast<Integer>(Varint());
  }
  void Field(Number& value) {
    const std::uint64_t code = Varint();
    value = code == 0 ? Number() : Number(static_cast<std::int64_t>((code - 1) >> 1 ^ -((code - 1) & 1)));
  }
  void Field(std::string& text) { text = String(); }
  void Fields(auto&... values) { (Field(values), ...); }

  bool empty() const { return rest_.empty(); }
  std::size_t size() const { return rest_.size(); }

 private:
  std::string_view rest_;
};

}  // namespace effarchive
