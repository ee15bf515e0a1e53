// What is left of a damaged archive, as an archive that a salvage can read.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "archive/series/series.h"
#include "archive/store/archive.h"
#include "archive/store/raw_pages.h"

namespace effarchive {

class Remains {
 public:
  // `opened` is the archive as SQLite reads it, or null if it cannot. Throws a NewerError.
  Remains(const ArchiveOptions& options, const Archive* opened);

  const Archive& archive() const { return archive_; }
  // Whether the file shows no sign of having been an archive.
  bool IsEmpty() const { return !has_manifest_ && !has_blocks_; }
  // Without one, the archive's counts of jobs are unknown.
  bool has_manifest() const { return has_manifest_; }
  // What is known to be lost beyond the blocks that fail to be read, and what could not be checked.
  const std::vector<std::string>& losses() const { return losses_; }
  const std::vector<std::string>& doubts() const { return doubts_; }

 private:
  std::string Find(BlockRef block);
  std::string BytesOf(const RawRow& row) { return pages_.Read(row).substr(0, row.bytes_size); }
  std::optional<Manifest> FindManifest();
  bool IsLatest(const Manifest& manifest);
  void ReadLabels();
  void AddRecords(const PlaceSpan& places, BlockRef block, std::string_view bytes);
  void GuessUnlabelled();
  void MendSeries();

  const Archive* opened_;
  RawPages pages_;
  std::vector<RawRow> rows_;
  std::multimap<std::int64_t, const RawRow*> rows_by_id_;
  std::map<std::int64_t, std::string> made_;  // Attachments that were made anew, in rows below 0.
  std::map<std::string, SeriesBlocks> labelled_series_;
  Archive archive_;
  bool has_manifest_ = false, has_blocks_ = false;
  std::vector<std::string> losses_, doubts_;
};

}  // namespace effarchive
