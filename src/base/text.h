#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

namespace effarchive {

// A handle to a string in a TextPool, valid while that pool lives. Empty means unknown.
// Texts compare by content, whichever pools they are from.
class Text {
 public:
  constexpr Text() = default;

  constexpr explicit operator bool() const { return entry_ != nullptr; }
  [[gnu::always_inline]] std::string_view view() const {
    return entry_ ? std::string_view(reinterpret_cast<const char*>(entry_ + 1), entry_->size) : std::string_view();
  }
  std::string str() const { return std::string(view()); }
  std::uint64_t hash() const { return entry_ ? entry_->hash : 0; }
  // Counts from 1 within its pool, with 0 for the empty text, so that a vector can cache what a text leads to.
  std::uint32_t ordinal() const { return entry_ ? entry_->ordinal : 0; }
  Text Or(Text fallback) const { return *this ? *this : fallback; }

  void Prefetch() const { __builtin_prefetch(entry_); }

  // By address alone: equal texts of two pools are different copies.
  bool IsSameCopy(Text other) const { return entry_ == other.entry_; }

  friend bool operator==(Text a, Text b) {
    return a.entry_ == b.entry_ || (a.hash() == b.hash() && a.view() == b.view());
  }
  friend std::strong_ordering operator<=>(Text a, Text b) {
    return a.entry_ == b.entry_ ? std::strong_ordering::equal : a.view() <=> b.view();
  }

 private:
  friend class TextPool;
  // The characters follow it in memory.
  struct Entry {
    std::uint64_t hash;
    std::uint32_t size;
    std::uint32_t ordinal;
  };
  explicit Text(const Entry* entry) : entry_(entry) {}

  const Entry* entry_ = nullptr;
};

// Owns strings. For one thread at a time; the texts themselves may be read from any.
class TextPool {
 public:
  // The pool's one copy of `text`.
  Text Intern(std::string_view text);
  Text Intern(Text foreign);
  // A new copy, for strings that seldom repeat. Their ordinals then differ even if they do.
  Text Store(std::string_view text);

  // Spares the pool from growing step by step to so many more texts.
  void Reserve(std::size_t more);

  // One more than the highest ordinal.
  std::size_t size() const { return count_ + 1; }
  std::size_t bytes() const { return bytes_; }

 private:
  Text Find(std::string_view text, std::uint64_t hash);
  Text Copy(std::string_view text, std::uint64_t hash);

  std::pmr::monotonic_buffer_resource memory_;
  std::vector<Text> slots_;
  std::uint32_t count_ = 0;
  std::size_t bytes_ = 0;
};

// XXH3, the same on every machine, so it serves as the archive's checksum too.
std::uint64_t Hash(std::string_view bytes);

// A hash of two values, of which the second may be any number.
constexpr std::uint64_t MixHashes(std::uint64_t hash, std::uint64_t next) {
  const std::uint64_t mixed = (std::rotl(hash, 23) ^ next) * 0x9e3779b97f4a7c15;
  return mixed ^ mixed >> 32;
}

}  // namespace effarchive
