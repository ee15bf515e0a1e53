#include "query/sql/projection.h"

#include <algorithm>

#include "base/parallel.h"

namespace effarchive {
namespace {

RowPage PageOfChunks(const RowsById& rows, std::span<const RowsById::Chunk> chunks) {
  RowPage page{rows.Unpack(chunks.front())};
  if (chunks.size() > 1) page.next = [&rows, rest = chunks.subspan(1)] { return PageOfChunks(rows, rest); };
  return page;
}

}  // namespace

Projection::Projection(const Relation& relation, std::uint64_t used, SpillFile& file)
    : relation_(relation), file_(file), positions_(relation.headings.size()), by_id_(relation.segments.size()) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < positions_.size(); ++column) {
    positions_[column] = columns.size();
    if ((used >> std::min<std::size_t>(column, 63) & 1) != 0) columns.push_back(column);
  }
  read_ = relation.prepare(columns);
}

// While segments are asked for in order, each thread reads one of the next.
std::size_t Projection::CountToRead(std::size_t segment) {
  const std::size_t count = std::min(segment == next_unread_ ? ThreadCount() : 1, relation_.segments.size() - segment);
  next_unread_ = segment + count;
  return count;
}

Projection::Position Projection::FirstPageOf(std::size_t segment) {
  if (segment == relation_.segments.size()) return {};
  if (segment < first_kept_ || segment >= first_kept_ + kept_.size()) {
    kept_.clear();
    std::vector<std::shared_ptr<const RowPage>> pages(CountToRead(segment));
    ForEachIndexInParallel(pages.size(), [&](std::size_t i) {
      pages[i] = std::make_shared<RowPage>(read_(relation_.segments[segment + i]));
    });
    kept_ = std::move(pages);
    first_kept_ = segment;
  }
  return {kept_[segment - first_kept_], segment};
}

const RowsById& Projection::RowsByIdOf(std::size_t segment) {
  if (!by_id_[segment]) {
    ForEachIndexInParallel(CountToRead(segment), [&](std::size_t i) {
      if (!by_id_[segment + i]) by_id_[segment + i].emplace(read_(relation_.segments[segment + i]), file_);
    });
  }
  return by_id_[segment].value();
}

Projection::Position Projection::FirstPageWith(std::string_view job_id) {
  const std::optional<Place> place = PlaceOfJobId(job_id);
  const std::vector<SegmentKey>& keys = relation_.segments;
  if (!place || keys.empty() || *place < keys.front()) return {};
  const std::size_t segment = std::ranges::upper_bound(keys, *place) - keys.begin() - 1;
  const RowsById& rows = RowsByIdOf(segment);
  const std::span<const RowsById::Chunk> chunks = rows.ChunksWith(*place);
  if (chunks.empty()) return {};
  if (chunks.data() != last_chunks_.data() || chunks.size() != last_chunks_.size()) {
    last_page_ = std::make_shared<RowPage>(PageOfChunks(rows, chunks));
    last_chunks_ = chunks;
  }
  return {last_page_, segment, chunks.front().first_row};
}

}  // namespace effarchive
