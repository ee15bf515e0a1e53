#include "ingest/input_accounts.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.h"
#include "parsers/registry.h"

namespace effarchive {
namespace {

constexpr std::size_t kInputsWithRejectionsKept = 100;

void Concern(InputsConcerned& concerned, const InputAccount& account) {
  if (concerned.count++ > 0 && concerned.first < account.entry.id) return;
  concerned.first = account.entry.id;
  concerned.first_path = DisplayName(account.input);
}

std::optional<Error> RefusalOf(const InputAccount& account, bool is_strict) {
  const LedgerEntry& entry = account.entry;
  const bool is_mostly_bad = account.input.is_named && (account.bad_records > entry.records || entry.records == 0);
  if (entry.rejected_lines == 0 || !(is_mostly_bad || is_strict)) return std::nullopt;
  const RejectedLine& first = entry.rejections.front();
  const std::string place = DisplayName(account.input) + (first.line > 0 ? fmt::format(":{}", first.line) : "");
  if (is_mostly_bad && account.bad_records == 0) return Error(fmt::format("{}: {}", place, first.cause));
  if (is_mostly_bad) {
    return Error(fmt::format("{}: {}; {} of {} cannot be read", place, first.cause, FormatCount(entry.rejected_lines),
                             Plural(entry.rejected_lines + entry.records, "row")),
                 entry.format == "sacct" ? ExportHint() : "");
  }
  return Error(fmt::format("{}: {}", place, first.cause),
               fmt::format("without --strict, {} would be set aside", Plural(entry.rejected_lines, "line")));
}

}  // namespace

void InputAccounts::Add(InputAccount&& account) {
  const InputId id = account.entry.id;
  const std::optional<Error> refusal = RefusalOf(account, options_.is_strict);
  const std::lock_guard lock(mutex_);
  if (refusal && (!refusal_ || id < refusal_->first)) refusal_.emplace(id, *refusal);
  for (const std::string& warning : account.warnings) Concern(summary_.warnings[warning], account);
  summary_.steps += account.steps;
  summary_.series += account.series;

  const auto part = parts_.try_emplace((id - first_id_) / kMostEntriesInLedgerPart).first;
  if (account.is_unchanged) {
    ++summary_.unchanged_inputs;
  } else if (!account.skipped_because.empty()) {
    Concern(summary_.skipped[account.skipped_because], account);
  } else {
    AddRead(account, part->second);
  }
  if (++part->second.done < kMostEntriesInLedgerPart) return;
  Store(part->second);
  parts_.erase(part);
}

void InputAccounts::AddRead(InputAccount& account, Part& part) {
  LedgerEntry& entry = account.entry;
  ++summary_.inputs;
  summary_.records += entry.records;
  summary_.rejected_lines += entry.rejected_lines;
  std::map<InputId, LedgerEntry>& kept = summary_.first_with_rejections;
  if (entry.rejected_lines > 0) kept.emplace(entry.id, entry);
  if (kept.size() > kInputsWithRejectionsKept) kept.erase(std::prev(kept.end()));
  if (!account.nodes.empty() || !account.accounts.empty())
    WriteNodeListing(archive_, {entry.id, options_.cluster, std::move(account.nodes), std::move(account.accounts)});
  part.entries.push_back(std::move(entry));
}

void InputAccounts::Store(Part& part) {
  std::ranges::sort(part.entries, {}, &LedgerEntry::id);
  AddLedgerPart(archive_, part.entries);
}

IngestSummary InputAccounts::Finish() {
  if (refusal_) throw Error(refusal_->second);
  for (auto& [number, part] : parts_) Store(part);
  if (summary_.inputs > 0) RecountRejectedLines(archive_);
  return std::move(summary_);
}

}  // namespace effarchive
