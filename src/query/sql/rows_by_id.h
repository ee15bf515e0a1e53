// A join asks for jobs in any order. A segment is decoded for the first of its jobs, and then kept in this form, from
// which the rows of any other are quickly had.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "query/sql/relations.h"
#include "system/spill_file.h"

namespace effarchive {

// Nothing if the text is no id.
std::optional<Place> PlaceOfJobId(std::string_view text);

class RowsById {
 public:
  // A few consecutive rows.
  struct Chunk {
    PlaceSpan ids;
    std::size_t first_row;  // In the segment.
    SpillFile::Extent packed;
  };

  // Takes the page and all that follow it. Their rows' first cell is the job_id.
  RowsById(RowPage page, SpillFile& file);

  // Those that may have rows of the id.
  std::span<const Chunk> ChunksWith(const Place& id) const;
  std::vector<Row> Unpack(const Chunk& chunk) const;

 private:
  const SpillFile& file_;
  std::vector<Chunk> chunks_;
};

}  // namespace effarchive
