#include "query/scan/sorted_rows.h"

#include <algorithm>
#include <bit>

namespace effarchive {

SortKey& SortKey::Add(const Cell& cell, bool descends) {
  bytes_.push_back(IsKnown(cell) ? 'k' : 'u');
  const auto put = [&](std::uint64_t byte) { bytes_.push_back(static_cast<char>(descends ? ~byte : byte)); };
  const auto put_word = [&](std::uint64_t word) {
    for (int shift = 56; shift >= 0; shift -= 8) put(word >> shift);
  };
  if (const Real number = AsReal(cell)) {
    const auto bits = std::bit_cast<std::uint64_t>(*number + 0.0);  // Adding zero makes -0 into 0.
    put_word(*number < 0 ? ~bits : bits | std::uint64_t{1} << 63);
    // Beyond this a double stands for several whole numbers.
    const auto* whole = std::get_if<std::int64_t>(&cell);
    if (std::abs(*number) >= 0x1p53) put_word(whole ? *whole : 0);
    return *this;
  }
  // A zero byte is followed by 1 within a text, and by 0 at its end.
  for (const char byte : TextOf(cell)) {
    put(byte);
    if (byte == 0) put(1);
  }
  put(0);
  put(0);
  return *this;
}

SortKey& SortKey::AddNames(std::span<const Cell> cells) {
  for (const Cell& cell : cells) IsKnown(cell) ? (void)Add(cell) : bytes_.push_back('a');
  return *this;
}

void SortedRows::Add(SortKey key, const std::function<Row()>& make_row) {
  std::unique_lock lock(mutex_);
  if (top_ == 0 || (last_wanted_ && key > *last_wanted_)) return;
  lock.unlock();
  Row row = make_row();
  lock.lock();
  rows_.emplace_back(std::move(key), std::move(row));
  if (rows_.size() / 2 >= top_) Trim();
}

void SortedRows::Trim() {
  std::ranges::sort(rows_, {}, &std::pair<SortKey, Row>::first);
  if (rows_.size() <= top_) return;
  rows_.resize(top_);
  last_wanted_ = rows_.back().first;
}

void SortedRows::Drain(const std::function<void(Row&)>& take) {
  Trim();
  for (auto& [key, row] : std::exchange(rows_, {})) take(row);
}

}  // namespace effarchive
