#include "query/sql/rows_by_id.h"

#include <algorithm>
#include <bit>

#include "archive/codec/bytes.h"

namespace effarchive {
namespace {

constexpr std::size_t kRowsInChunk = 32;

enum CellKind : std::uint8_t { kUnknownCell, kWholeCell, kRealCell, kTextCell };

void PackCell(const Cell& cell, ByteWriter& out) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
    out.Fields(+kWholeCell, *whole);
  } else if (const auto* real = std::get_if<double>(&cell)) {
    out.Fields(+kRealCell, std::bit_cast<std::uint64_t>(*real));
  } else if (const auto* text = std::get_if<std::string>(&cell)) {
    out.Fields(+kTextCell, *text);
  } else {
    out.Varint(kUnknownCell);
  }
}

Cell UnpackCell(ByteReader& in) {
  switch (in.Varint()) {
    case kWholeCell:
      return static_cast<std::int64_t>(in.Varint());
    case kRealCell:
      return std::bit_cast<double>(in.Varint());
    case kTextCell:
      return std::string(in.String());
    default:
      return {};
  }
}

Place PlaceOfRow(const Row& row) { return PlaceOfJobId(TextOf(row.front())).value(); }

}  // namespace

std::optional<Place> PlaceOfJobId(std::string_view text) {
  TextPool texts;
  const std::optional<JobId> id = TakeJobId(text, texts);
  return id ? std::optional(PlaceOf(WithGridTask(*id, text))) : std::nullopt;
}

RowsById::RowsById(RowPage page, SpillFile& file) : file_(file) {
  std::size_t row_count = 0;
  ByteWriter out;
  ForEachPage(std::move(page), [&](std::span<const Row> rest) {
    while (!rest.empty()) {
      const std::span<const Row> rows = rest.first(std::min(kRowsInChunk, rest.size()));
      out.Clear();
      out.Varint(rows.front().size());
      for (const Row& row : rows) {
        for (const Cell& cell : row) PackCell(cell, out);
      }
      chunks_.push_back({{PlaceOfRow(rows.front()), PlaceOfRow(rows.back())}, row_count, file.Write(out.bytes())});
      row_count += rows.size();
      rest = rest.subspan(rows.size());
    }
  });
}

std::span<const RowsById::Chunk> RowsById::ChunksWith(const Place& id) const {
  return {std::ranges::partition_point(chunks_, [&](const Chunk& chunk) { return chunk.ids.last < id; }),
          std::ranges::partition_point(chunks_, [&](const Chunk& chunk) { return chunk.ids.first <= id; })};
}

std::vector<Row> RowsById::Unpack(const Chunk& chunk) const {
  const std::string bytes = file_.Read(chunk.packed);
  ByteReader in(bytes);
  std::vector<Row> rows;
  for (const std::size_t width = in.Varint(); !in.empty();) {
    for (Cell& cell : rows.emplace_back(width)) cell = UnpackCell(in);
  }
  return rows;
}

}  // namespace effarchive
