#include "housekeeping/verify.h"

#include <fmt/format.h>

#include "archive/derivation.h"
#include "archive/jobs.h"
#include "archive/ledger.h"
#include "archive/links.h"
#include "archive/records.h"
#include "base/parallel.h"
#include "housekeeping/attachment_kinds.h"
#include "housekeeping/damage_log.h"
#include "housekeeping/merge.h"
#include "housekeeping/remains.h"

namespace effarchive {
namespace {

// The names are compressed, and another zstd may do that in other bytes.
void CompareSubtotalsWithJobs(const Archive& archive, const Segment& segment, const std::vector<Job>& jobs) {
  using Subtotals = std::vector<std::tuple<std::string, std::string, Totals>>;
  const auto append_to = [](Subtotals& list) {
    return [&list](std::string_view account, std::string_view user, const Totals& totals) {
      list.emplace_back(account, user, totals);
    };
  };
  Subtotals stored, derived;
  ReadSubtotals(archive, segment.key(), append_to(stored));
  SubtotalsEncoder encoder;
  encoder.Add(jobs);
  if (!jobs.empty()) DecodeSubtotals(encoder.Finish(), TodaysSubtotalNames(), append_to(derived));
  if (stored != derived) {
    throw DamageError(fmt::format("the subtotals of {} are not what their jobs give", DescribeSegment(segment)));
  }
}

void CompareJobsWithRecords(const Archive& archive, const Segment& segment, bool has_subtotals) {
  Derivation derivation(archive, segment);
  const std::vector<Job> derived = derivation.Jobs().jobs;
  auto expected = derived.begin();
  bool agree = true;
  TextPool texts;
  ReadJobs(archive, segment.key(), FieldSet::All(), texts, [&](std::span<Job> jobs) {
    for (const Job& job : jobs) agree = agree && expected != derived.end() && job == *expected++;
  });
  if (!agree || expected != derived.end()) {
    throw DamageError(fmt::format("the jobs of {} are not what their records give", DescribeSegment(segment)));
  }
  if (has_subtotals) CompareSubtotalsWithJobs(archive, segment, derived);
}

std::vector<std::string> FindDamage(const Archive& archive) {
  DamageLog log;
  log.Try([&] { archive.CheckStructure(); });
  const bool has_subtotals = HasSubtotals(archive) && archive.manifest().subtotal_names == TodaysSubtotalNames();
  ForEachSegmentInParallel(archive.manifest(), archive.manifest().Keys(), [&](const Segment& segment) {
    const bool is_sound = log.Try([&] { CompareJobsWithRecords(archive, segment, has_subtotals); });
    // The comparison stops at its first damaged block, and reads no cache that today's rules would not use.
    if (is_sound && has_subtotals) return;
    const auto read = [&](BlockRef block, std::string_view what) {
      if (block.row == 0) return;
      log.Try([&] { archive.Read(block, fmt::format("the {} of {}", what, DescribeSegment(segment))); });
    };
    for (const BlockRef block : segment.jobs) read(block, "jobs");
    read(segment.subtotals, "subtotals");
  });
  for (const std::string& name : LedgerParts(archive)) log.Try([&] { archive.ReadAttachment(name); });
  log.Try([&] { ReadExclusions(archive); });
  ForEachInParallel(AttachmentsOfData(archive),
                    [&](const std::string& name) { log.Try([&] { KindOfAttachment(name).check(archive, name); }); });
  if (log.Sorted().empty()) log.Try([&] { archive.CheckLabels(); });
  return log.Sorted();
}

// Returns the damage that keeps it from being opened, if any does.
std::optional<std::string> OpenIfPossible(const ArchiveOptions& options, std::optional<Archive>& archive) {
  try {
    archive.emplace(options, Access::kRead);
    return std::nullopt;
  } catch (const DamageError& damage) {
    return damage.damage();
  } catch (const NotAnArchiveError&) {
    if (Remains(options, nullptr).IsEmpty()) throw;
    return "SQLite's header is not that of an archive";
  }
}

}  // namespace

Verified Verify(const ArchiveOptions& options) {
  std::optional<Archive> archive;
  if (const auto damage = OpenIfPossible(options, archive)) return {{*damage}};
  return {FindDamage(*archive), archive->manifest().CountJobs()};
}

std::optional<Salvaged> Salvage(const ArchiveOptions& options, const Verified& verified,
                                const std::filesystem::path& new_file) {
  std::optional<Archive> opened;
  std::optional<Remains> remains;
  Salvaged salvaged;
  if (OpenIfPossible(options, opened) || !verified.damages.empty()) {
    if (remains.emplace(options, opened ? &*opened : nullptr).IsEmpty()) return std::nullopt;
    salvaged = {.doubts = remains->doubts(), .losses = remains->losses()};
  }
  const Archive& source = remains ? remains->archive() : *opened;
  if (!remains || remains->has_manifest()) salvaged.jobs_before = source.manifest().CountJobs();

  Archive target({new_file, source.manifest().zone, options.patience, options.on_note}, Access::kCreate);
  std::ranges::copy(MergeWhatIsSound(target, source), std::back_inserter(salvaged.losses));
  // A folder's ingest must not pass over the files that would make good the loss.
  if (!salvaged.losses.empty()) MarkInputsAsChanged(target);
  target.Commit();
  salvaged.jobs = target.manifest().CountJobs();
  return salvaged;
}

}  // namespace effarchive
