#include "housekeeping/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_map>

#include "archive/codec/bytes.h"
#include "archive/ledger.h"
#include "archive/records.h"
#include "archive/write/segment_router.h"
#include "base/parallel.h"
#include "housekeeping/attachment_kinds.h"
#include "housekeeping/damage_log.h"
#include "housekeeping/forget.h"
#include "housekeeping/input_map.h"
#include "housekeeping/removal.h"

namespace effarchive {
namespace {

// Runs a step that reads a source, and decides what its damage means.
using Guard = std::function<void(const Archive& source, const std::function<void()>& step)>;

struct MergeSource {
  const Archive* archive = nullptr;
  InputMap inputs;
};

// A merge removes nothing that the target holds, so an exclusion that would take any of its jobs is not taken over.
// Returns the sources that have such a one.
std::vector<const Archive*> MergeExclusions(Archive& target, std::span<const Archive* const> sources,
                                            const Guard& guard) {
  Exclusions exclusions = ReadExclusions(target);
  std::vector<const Archive*> refused;
  for (const Archive* source : sources) {
    Exclusions theirs;
    guard(*source, [&] { theirs = ReadExclusions(*source); });
    for (const Exclusion& exclusion : theirs) {
      bool takes_jobs = false;
      if (std::ranges::none_of(exclusions, [&](const Exclusion& own) { return own.Covers(exclusion); })) {
        Removal removal(target, {exclusion});
        removal.Plan(target.manifest().Keys(), {}, {});
        takes_jobs = removal.job_count() + removal.run_count() > 0;
      }
      if (!takes_jobs) AddExclusion(exclusion, exclusions);
      if (takes_jobs && std::ranges::count(refused, source) == 0) refused.push_back(source);
    }
  }
  WriteExclusions(target, exclusions);
  return refused;
}

std::uint64_t IdentityOf(const LedgerEntry& entry) {
  ByteWriter out;
  out.Fields(entry.path, entry.options, entry.fingerprint, entry.changed_ns);
  return Hash(out.bytes());
}

// An input that the target has read in the same way keeps its one entry, so that a second merge changes nothing.
std::vector<MergeSource> MergeLedgers(Archive& target, std::span<const Archive* const> archives, const Guard& guard) {
  std::unordered_map<std::uint64_t, InputId> known;
  ForEachInLedger(target, [&](const LedgerEntry& entry) { known.emplace(IdentityOf(entry), entry.id); });
  std::set<std::string> keys;
  for (const Exclusion& exclusion : ReadExclusions(target)) keys.insert(exclusion.key);
  const auto hide_if_known_so = [&](LedgerEntry& entry) {
    for (const std::string& key : keys) {
      LedgerEntry hidden = entry;
      HidePath(hidden, key);
      if (known.contains(IdentityOf(hidden))) entry = hidden;
    }
  };

  std::vector<MergeSource> sources;
  std::vector<LedgerEntry> added;
  for (const Archive* archive : archives) {
    MergeSource& source = sources.emplace_back(MergeSource{archive});
    for (const std::string& part : LedgerParts(*archive)) {
      std::vector<LedgerEntry> entries;
      guard(*archive, [&] { entries = ReadLedgerPart(*archive, part); });
      for (LedgerEntry& entry : entries) {
        hide_if_known_so(entry);
        const InputId next = target.manifest().last_input + std::ssize(added) + 1;
        const auto [found, is_new] = known.emplace(IdentityOf(entry), next);
        source.inputs.emplace(entry.id, found->second);
        if (is_new) added.emplace_back(std::move(entry)).id = next;
        if (added.size() == kMostEntriesInLedgerPart) AddLedgerPart(target, std::exchange(added, {}));
      }
    }
  }
  AddLedgerPart(target, added);
  RecountRejectedLines(target);
  return sources;
}

// As an ingest would, with the sources' segments for its pieces of input.
void MergeRecords(Archive& target, std::span<const MergeSource> sources, const Guard& guard) {
  using Piece = std::pair<const MergeSource*, const Segment*>;
  std::vector<Piece> pieces;
  for (const MergeSource& source : sources) {
    for (const auto& [key, segment] : source.archive->manifest().segments) pieces.emplace_back(&source, &segment);
  }
  std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return piece.second->key(); });
  const auto load = [&](const MergeSource& source, const Segment& segment) {
    auto batch = std::make_unique<RecordBatch>();
    guard(*source.archive, [&] { LoadRecords(*source.archive, segment, *batch); });
    RenumberInputs(batch->records, source.inputs, batch->texts);
    return batch;
  };

  SegmentRouter router(target, SegmentRouter::kMemoryBytes, static_cast<int>(ThreadCount()));
  for (std::size_t first = 0; first < pieces.size(); first += ThreadCount()) {
    std::vector<std::unique_ptr<RecordBatch>> batches(std::min(ThreadCount(), pieces.size() - first));
    ForEachIndexInParallel(
        batches.size(), [&](std::size_t i) { batches[i] = load(*pieces[first + i].first, *pieces[first + i].second); });
    std::vector<SegmentRouter::Bucket> due;
    for (auto& batch : batches) std::ranges::move(router.Route(std::move(batch)), std::back_inserter(due));
    ForEachInParallel(due, [&](SegmentRouter::Bucket& bucket) { router.Deliver(std::move(bucket)); });
  }
  router.Finish();
}

std::vector<const Archive*> MergeGuarded(Archive& target, std::span<const Archive* const> archives,
                                         const Guard& guard) {
  std::vector<const Archive*> refused = MergeExclusions(target, archives, guard);
  const std::vector<MergeSource> sources = MergeLedgers(target, archives, guard);
  MergeRecords(target, sources, guard);
  for (const MergeSource& source : sources) {
    ForEachInParallel(AttachmentsOfData(*source.archive), [&](const std::string& name) {
      guard(*source.archive, [&] { KindOfAttachment(name).copy(*source.archive, name, source.inputs, target); });
    });
  }
  return refused;
}

// Says which of the archives a fault lies in.
void NamingSource(const std::string& file, const std::function<void()>& step) {
  try {
    step();
  } catch (const DamageError& damage) {
    throw Error(fmt::format("{}: {}", file, damage.what()), damage.hint());
  } catch (const NewerError& newer) {
    throw Error(fmt::format("{}: {}", file, newer.what()), newer.hint());
  }
}

std::deque<Archive> OpenSources(std::span<const std::string> files, const ArchiveOptions& target) {
  std::deque<Archive> sources;
  for (const std::string& file : files) {
    if (std::error_code ignored; std::filesystem::equivalent(file, target.file, ignored)) {
      throw Error(fmt::format("{} is the archive that the others go into", file),
                  "leave it out, or name another with --archive");
    }
    ArchiveOptions options = target;
    options.file = file;
    NamingSource(file, [&] { sources.emplace_back(options, Access::kRead); });
  }
  return sources;
}

}  // namespace

Merged Merge(ArchiveOptions options, std::span<const std::string> source_files) {
  std::deque<Archive> sources = OpenSources(source_files, options);
  if (options.zone.empty()) options.zone = sources.front().manifest().zone;
  auto target = std::make_unique<Archive>(options, Access::kCreate);
  const Manifest before = target->manifest();

  std::vector<const Archive*> pointers;
  std::vector<std::string> notes;
  for (const Archive& source : sources) {
    pointers.push_back(&source);
    if (source.manifest().zone == before.zone) continue;
    notes.push_back(fmt::format("{} has the zone {}; its jobs keep their instants, and are shown in {}",
                                source.file().string(), source.manifest().zone, before.zone));
  }
  const Guard guard = [](const Archive& source, const auto& step) { NamingSource(source.file(), step); };
  for (const Archive* source : MergeGuarded(*target, pointers, guard)) {
    notes.push_back(fmt::format("{} has forgotten jobs that {} holds; they stay until you run `forget` there too",
                                source->file().string(), options.file.string()));
  }
  sources.clear();  // No lock is held while anything is printed.
  CommitWithoutForgotten(*target, before);
  for (const std::string& note : notes) target->Note(note);
  return {std::move(target), before.CountJobs()};
}

std::vector<std::string> MergeWhatIsSound(Archive& target, const Archive& source) {
  DamageLog log;
  MergeGuarded(target, std::array{&source}, [&](const Archive&, const auto& step) { log.Try(step); });
  return log.Sorted();
}

}  // namespace effarchive
