#include "base/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "base/strings.h"

namespace effarchive {

std::uint64_t Hash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

Text TextPool::Intern(std::string_view text) { return text.empty() ? Text() : Find(text, Hash(text)); }

Text TextPool::Intern(Text foreign) { return foreign ? Find(foreign.view(), foreign.hash()) : Text(); }

Text TextPool::Store(std::string_view text) { return text.empty() ? Text() : Copy(text, Hash(text)); }

[[gnu::always_inline]] inline Text TextPool::Find(std::string_view text, std::uint64_t hash) {
  if (3 * std::size_t{count_} >= slots_.size()) Reserve(count_);
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
    Text& slot = slots_[i];
    if (!slot) return slot = Copy(text, hash);
    if (slot.hash() == hash && SameBytes(slot.view(), text)) return slot;
  }
}

Text TextPool::Copy(std::string_view text, std::uint64_t hash) {
  const std::size_t size = sizeof(Text::Entry) + text.size();
  auto* entry = new (memory_.allocate(size, alignof(Text::Entry)))
      Text::Entry{hash, static_cast<std::uint32_t>(text.size()), ++count_};
  std::memcpy(entry + 1, text.data(), text.size());
  bytes_ += size;
  return Text(entry);
}

void TextPool::Reserve(std::size_t more) {
  if (3 * (count_ + more) < slots_.size()) return;
  std::vector<Text> wider(std::bit_ceil(std::max<std::size_t>(32, 4 * (count_ + more))));
  const std::size_t mask = wider.size() - 1;
  for (const Text text : slots_) {
    if (!text) continue;
    std::size_t i = text.hash() & mask;
    while (wider[i]) i = (i + 1) & mask;
    wider[i] = text;
  }
  slots_ = std::move(wider);
}

}  // namespace effarchive
