#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "archive/store/database.h"
#include "archive/store/label.h"
#include "archive/store/manifest.h"
#include "base/zone.h"

namespace effarchive {

struct ArchiveOptions {
  std::filesystem::path file;
  std::string zone;                              // For a new archive; empty for the system's.
  std::chrono::seconds patience{600};            // How long to wait for another process's lock.
  LockWait::Notify on_note;                      // Told what the user should know, such as that a wait grows long.
  std::int64_t segment_weight = kSegmentWeight;  // Of the segments that it writes. It changes no job.
};

// One transaction on an archive: it sees one state throughout, and changes nothing unless Commit is reached.
class Archive {
 public:
  Archive(const ArchiveOptions& options, Access access);
  // Of what is left of a damaged file: only blocks and attachments can be read. `find` throws a DamageError.
  using BlockFinder = std::function<std::string(BlockRef)>;
  Archive(std::filesystem::path file, Manifest manifest, BlockFinder find)
      : file_(std::move(file)), find_(std::move(find)), manifest_(std::move(manifest)) {}

  const std::filesystem::path& file() const { return file_; }
  std::int64_t format_version() const { return database_->format_version(); }
  std::int64_t segment_weight() const { return segment_weight_; }
  Zone zone() const { return Zone(manifest_.zone); }
  // Not while other threads write.
  const Manifest& manifest() const { return manifest_; }
  Manifest& manifest() { return manifest_; }

  // The rest may be called from several threads.

  // Throws a DamageError that names `what` unless the block is as it was written.
  std::string Read(BlockRef block, std::string_view what) const;
  // Stores `bytes` in place of `block`; empty bytes only remove it.
  void Replace(BlockRef& block, std::string_view bytes, BlockLabel label = {});

  // These change only the manifest.
  void SetSegment(const Segment& segment);
  void RemoveSegment(SegmentKey key);

  // Attachments are compressed here. One that is absent is empty, and writing an empty one removes it.
  std::string ReadAttachment(std::string_view name) const;
  void WriteAttachment(const std::string& name, std::string_view bytes);
  std::vector<std::string> AttachmentNames(std::string_view prefix) const;

  // For a reader that is kept waiting: gives up the lock if there is room for a copy, and goes on seeing the same
  // state.
  void LetWritersIn();
  // Tells the user, through ArchiveOptions::on_note.
  void Note(const std::string& message) const;

  // Just before Commit, and on one thread: leaves in the file nothing that was ever removed from it.
  void Wipe() { database_->Wipe(); }
  void Commit();
  // After Commit: makes the file no larger than it need be.
  void Compact() { database_->Compact(); }

  // Throws a DamageError for damage to the file that reading its blocks would not show.
  void CheckStructure() const;
  // The same for the labels, whose checksums also fail for a damaged block.
  void CheckLabels() const;

 private:
  mutable std::recursive_mutex mutex_;
  std::filesystem::path file_;
  LockWait::Notify on_note_;
  std::int64_t segment_weight_ = kSegmentWeight;
  std::unique_ptr<Database> database_;
  BlockFinder find_;
  Manifest manifest_;
};

}  // namespace effarchive
