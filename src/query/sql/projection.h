// Some of a relation's columns, as SQLite's cursors ask for them: segment by segment, or job by job.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "query/sql/rows_by_id.h"

namespace effarchive {

class Projection {
 public:
  // `used` has a bit for each column, the highest also for all that follow. `file` must outlast it.
  Projection(const Relation& relation, std::uint64_t used, SpillFile& file);

  // Of a column's cell in a row.
  std::size_t PositionOf(int column) const { return positions_[column]; }

  struct Position {
    std::shared_ptr<const RowPage> page;  // Null if there is none.
    std::size_t segment = 0;              // Among the relation's.
    std::size_t first_row = 0;            // Among the segment's.
  };
  Position FirstPageOf(std::size_t segment);
  // This page and those that follow it have all the job's rows, among a few others. The job_id must be a column.
  Position FirstPageWith(std::string_view job_id);

 private:
  std::size_t CountToRead(std::size_t segment);
  const RowsById& RowsByIdOf(std::size_t segment);

  const Relation& relation_;
  SpillFile& file_;
  std::vector<std::size_t> positions_;
  Relation::Reader read_;
  std::size_t next_unread_ = 0;

  // What was read last is kept, since a join asks for it again and again.
  std::size_t first_kept_ = 0;
  std::vector<std::shared_ptr<const RowPage>> kept_;
  std::span<const RowsById::Chunk> last_chunks_;
  std::shared_ptr<const RowPage> last_page_;

  std::vector<std::optional<RowsById>> by_id_;
};

}  // namespace effarchive
