#include "archive/store/archive.h"

#include <fmt/format.h>

#include "archive/codec/compression.h"

namespace effarchive {
namespace {

// Without a manifest no block can be trusted, so it is stored twice.
Manifest ReadEitherManifest(Database& database) {
  try {
    return DecodeManifest(database.ReadManifest(Database::Copy::kFirst));
  } catch (const DamageError&) {
    return DecodeManifest(database.ReadManifest(Database::Copy::kSpare));
  }
}

}  // namespace

Archive::Archive(const ArchiveOptions& options, Access access)
    : file_(options.file),
      on_note_(options.on_note),
      segment_weight_(options.segment_weight),
      database_(std::make_unique<Database>(file_, access, LockWait(file_, options.patience, options.on_note))),
      find_([this](BlockRef block) { return database_->ReadBlob(block.row); }) {
  if (!database_->is_new()) {
    manifest_ = ReadEitherManifest(*database_);
    if (manifest_.rules_version > kRulesVersion) {
      Note(
          fmt::format("{} was written by a newer effarchive, with version {} of the rules; this one works "
                      "the jobs out again by version {}, so figures may differ",
                      options.file.string(), manifest_.rules_version, kRulesVersion));
    }
    return;
  }
  Zone zone = options.zone.empty() ? Zone::OfSystem() : Zone(options.zone);
  zone.Check();
  manifest_.zone = zone.name();
}

std::string Archive::Read(BlockRef block, std::string_view what) const {
  std::unique_lock lock(mutex_);
  std::string bytes;
  try {
    bytes = find_(block);
  } catch (const DamageError&) {
    throw DamageError(fmt::format("block {}, which holds {}, cannot be read", block.row, what));
  }
  lock.unlock();
  if (Hash(bytes) != block.hash)
    throw DamageError(fmt::format("block {}, which holds {}, fails its checksum", block.row, what));
  return bytes;
}

void Archive::Replace(BlockRef& block, std::string_view bytes, BlockLabel label) {
  const std::uint64_t hash = Hash(bytes);
  if (block.row != 0 && block.hash == hash) return;
  const std::lock_guard lock(mutex_);
  if (block.row != 0) database_->RemoveBlob(block.row);
  label.zone = manifest_.zone;
  block = bytes.empty() ? BlockRef() : BlockRef{database_->AddBlob(bytes, EncodeLabel(label, hash)), hash};
}

void Archive::SetSegment(const Segment& segment) {
  const std::lock_guard lock(mutex_);
  manifest_.segments[segment.key()] = segment;
}

void Archive::RemoveSegment(SegmentKey key) {
  const std::lock_guard lock(mutex_);
  manifest_.segments.erase(key);
}

std::string Archive::ReadAttachment(std::string_view name) const {
  std::unique_lock lock(mutex_);
  const auto found = manifest_.attachments.find(name);
  if (found == manifest_.attachments.end()) return {};
  const BlockRef block = found->second;
  lock.unlock();
  const std::string stored = Read(block, name);
  ByteReader in(stored);
  std::string storage;
  return std::string(ReadCompressed(in, storage));
}

void Archive::WriteAttachment(const std::string& name, std::string_view bytes) {
  ByteWriter stored;
  if (!bytes.empty()) WriteCompressed(stored, bytes);
  const std::lock_guard lock(mutex_);
  Replace(manifest_.attachments[name], stored.bytes(), {BlockLabel::Kind::kAttachment, name});
  if (bytes.empty()) manifest_.attachments.erase(name);
}

std::vector<std::string> Archive::AttachmentNames(std::string_view prefix) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  const auto& all = manifest_.attachments;
  for (auto entry = all.lower_bound(prefix); entry != all.end() && entry->first.starts_with(prefix); ++entry) {
    names.push_back(entry->first);
  }
  return names;
}

void Archive::LetWritersIn() {
  const std::lock_guard lock(mutex_);
  if (database_->MoveToPrivateCopy()) return;
  Note(fmt::format("TMPDIR has no room for a copy of {}, so its writers wait until this output has been read",
                   file_.string()));
}

void Archive::Note(const std::string& message) const {
  if (on_note_) on_note_(message);
}

void Archive::CheckStructure() const {
  const std::lock_guard lock(mutex_);
  database_->CheckStructure();
  if (database_->ReadManifest(Database::Copy::kFirst) != database_->ReadManifest(Database::Copy::kSpare))
    throw DamageError("one of the manifest's two copies fails its checksum");
}

void Archive::CheckLabels() const {
  const std::lock_guard lock(mutex_);
  database_->ForEachLabel([&](std::int64_t row, std::string_view label) {
    if (!DecodeLabel(label, Hash(database_->ReadBlob(row))))
      throw DamageError(fmt::format("the label of block {} fails its checksum", row));
  });
}

void Archive::Commit() {
  const std::lock_guard lock(mutex_);
  database_->Commit(EncodeManifest(manifest_));
}

}  // namespace effarchive
