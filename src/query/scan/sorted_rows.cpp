#include "query/scan/sorted_rows.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <queue>

#include "archive/codec/bytes.h"
#include "base/strings.h"

namespace effarchive {
namespace {

template <class Word>
void WriteWord(Word word, ByteWriter& out) {
  out.Raw({reinterpret_cast<const char*>(&word), sizeof word});
}

std::string Pack(const SortKey& key, const Row& row) {
  thread_local ByteWriter out;
  out.Clear();
  out.Raw(key.bytes());
  for (const Cell& cell : row) {
    out.Varint(cell.index());
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) out.Field(*whole);
    if (const auto* real = std::get_if<double>(&cell)) WriteWord(*real, out);
    if (const auto* text = std::get_if<std::string>(&cell)) out.String(*text);
  }
  WriteWord(static_cast<std::uint32_t>(key.bytes().size()), out);
  return out.bytes();
}

void Unpack(std::string_view packed, Row& row) {
  packed.remove_suffix(sizeof(std::uint32_t));
  row.clear();
  for (ByteReader in(packed.substr(LoadWord<std::uint32_t>(packed.end()))); !in.empty();) {
    const std::uint64_t kind = in.Varint();
    Cell& cell = row.emplace_back();
    if (kind == 1) cell = static_cast<std::int64_t>(in.Varint());
    if (kind == 2) cell = LoadWord<double>(in.Raw(sizeof(double)).data());
    if (kind == 3) cell.emplace<std::string>(in.String());
  }
}

std::size_t MemoryOf(const std::string& row) { return row.size() + 2 * sizeof(std::string); }

}  // namespace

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

bool SortedRows::Add(const SortKey& key, const std::function<Row()>& make_row) {
  std::unique_lock lock(mutex_);
  if (top_ == 0 || (!last_wanted_.empty() && key.bytes() > last_wanted_)) return false;
  lock.unlock();
  std::string row = Pack(key, make_row());
  lock.lock();
  bytes_ += MemoryOf(row);
  rows_.push_back(std::move(row));
  if (rows_.size() / 2 >= top_) Trim();
  // Half of the memory is for the rows that come while these are written.
  if (2 * bytes_ < work_memory_) return true;
  std::vector<std::string> full = std::exchange(rows_, {});
  bytes_ = 0;
  lock.unlock();
  Run run = Write(std::move(full));
  lock.lock();
  runs_.push_back(std::move(run));
  return true;
}

void SortedRows::Trim() {
  std::ranges::nth_element(rows_, rows_.begin() + static_cast<std::ptrdiff_t>(top_ - 1));
  for (; rows_.size() > top_; rows_.pop_back()) bytes_ -= MemoryOf(rows_.back());
  last_wanted_ = rows_.back();
}

SortedRows::Run SortedRows::Write(std::vector<std::string> rows) {
  constexpr std::size_t kPieceBytes = 64 * kKiB;
  std::ranges::sort(rows);
  Run run;
  ByteWriter piece;
  for (const std::string& row : rows) {
    piece.String(row);
    if (piece.bytes().size() < kPieceBytes && &row != &rows.back()) continue;
    run.push_back(file_.Write(piece.bytes()));
    piece.Clear();
  }
  return run;
}

void SortedRows::Merge(const std::function<void(std::string_view)>& take) {
  struct Reader {
    std::span<const SpillFile::Extent> unread;
    std::string piece;
    ByteReader in{{}};
  };
  using Head = std::pair<std::string_view, Reader*>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  const auto advance = [&](Reader& reader) {
    if (reader.in.empty() && !reader.unread.empty()) {
      reader.in = ByteReader(reader.piece = file_.Read(reader.unread.front()));
      reader.unread = reader.unread.subspan(1);
    }
    if (!reader.in.empty()) heads.emplace(reader.in.String(), &reader);
  };
  std::deque<Reader> readers;
  for (const Run& run : runs_) advance(readers.emplace_back(Reader{run}));
  for (std::size_t left = top_; left > 0 && !heads.empty(); --left) {
    const auto [row, reader] = heads.top();
    heads.pop();
    take(row);
    advance(*reader);
  }
}

void SortedRows::Drain(const std::function<void(Row&)>& take) {
  Row row;
  const auto unpack = [&](std::string_view packed) {
    Unpack(packed, row);
    take(row);
  };
  std::vector<std::string> rows = std::exchange(rows_, {});
  if (!runs_.empty()) {
    runs_.push_back(Write(std::move(rows)));
    return Merge(unpack);
  }
  std::ranges::sort(rows);
  std::ranges::for_each(std::span(rows).first(std::min(top_, rows.size())), unpack);
}

}  // namespace effarchive
