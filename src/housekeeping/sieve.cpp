#include "housekeeping/sieve.h"

#include <algorithm>

#include "archive/codec/bytes.h"
#include "query/filter/window.h"
#include "system/keyed_hash.h"

namespace effarchive {
namespace {

bool IsInTimeOf(const Exclusion& exclusion, const Job& job) {
  if (job.submit.Or(job.start).Or(job.end) > exclusion.made_at) return false;
  if (Window{exclusion.since, exclusion.until}.IsAllTime()) return true;
  const std::optional<Window> span = SpanOf(job);
  // One that never started counts at its submission, but its wait may reach past the period.
  return span && span->since >= exclusion.since && std::max(span->until, job.end.OrZero()) <= exclusion.until;
}

bool IsAtHomeOf(const Exclusion& exclusion, const Job& job) {
  return exclusion.home_clusters.empty() || !job.cluster ||
         exclusion.home_clusters.contains(KeyedHash(exclusion.key, job.cluster.view()));
}

}  // namespace

std::uint64_t HashOfId(const Exclusion& exclusion, const Job& job) {
  ByteWriter out;
  out.Fields(job.id.number, job.id.index);
  return KeyedHash(exclusion.key, out.bytes());
}

std::string SketchIfNameless(const Record& record, std::size_t kind) {
  if (record.*kNamesOfRecord.at(kind) || record.IsStep() || Describe(record.source).trust == Trust::kHint) return {};
  ByteWriter out;
  out.Fields(record.id.number, record.id.index, static_cast<int>(record.source), static_cast<int>(record.state),
             record.submit, record.start, record.end, record.elapsed_s, record.cpu_ms);
  return out.Take();
}

Sieve::Sieve(Exclusions exclusions) : exclusions_(std::move(exclusions)) {
  for (const Exclusion& exclusion : exclusions_) {
    const std::size_t subject = exclusion.Subject();
    if (subject == Exclusion::kNameKinds) {
      latest_until_ = std::max<Number>(latest_until_, exclusion.until);
      continue;
    }
    auto& hits = hits_by_key_[exclusion.key];
    for (std::size_t kind = 0; kind < Exclusion::kNameKinds; ++kind) {
      has_names_[kind] |= !exclusion.names[kind].empty();
      for (const std::uint64_t hash : exclusion.names[kind]) hits.emplace(hash, Hit{&exclusion, kind});
    }
    has_nameless_[subject] |= !exclusion.nameless_records.empty();
    for (const std::uint64_t hash : exclusion.nameless_records)
      hits.emplace(hash, Hit{&exclusion, Exclusion::kNameKinds});
  }
}

std::vector<Sieve::Hit> Sieve::Find(std::string_view text) const {
  std::vector<Hit> found;
  if (text.empty()) return found;
  for (const auto& [key, hits] : hits_by_key_) {
    const auto [first, last] = hits.equal_range(KeyedHash(key, text));
    for (auto hit = first; hit != last; ++hit) found.push_back(hit->second);
  }
  return found;
}

std::vector<std::size_t> Sieve::KindsAbout(std::string_view name) const {
  std::vector<std::size_t> kinds;
  for (const Hit& hit : Find(name)) {
    if (hit.kind == hit.exclusion->Subject()) kinds.push_back(hit.kind);
  }
  return kinds;
}

bool Sieve::KnowsNameless(const Record& record, std::size_t kind) const {
  return has_nameless_[kind] && !Find(SketchIfNameless(record, kind)).empty();
}

FieldSet Sieve::Fields() { return WindowFields() | &Job::id | &Job::user | &Job::account | &Job::cluster; }

bool Sieve::Takes(const Job& job, std::span<const Run* const> runs) const {
  std::vector<Hit> hits;
  for (std::size_t kind = 0; kind < Exclusion::kNameKinds; ++kind) {
    if (!has_names_[kind]) continue;
    const Text name = job.*kNamesOfJob[kind];
    std::ranges::copy_if(Find(name.view()), std::back_inserter(hits), [&](const Hit& hit) { return hit.kind == kind; });
    const auto is_known = [&](const Record* record) { return KnowsNameless(*record, kind); };
    if (!name && std::ranges::any_of(runs, [&](const Run* run) { return std::ranges::any_of(run->records, is_known); }))
      return true;
  }
  return std::ranges::any_of(exclusions_, [&](const Exclusion& exclusion) {
    for (std::size_t kind = 0; kind < Exclusion::kNameKinds; ++kind) {
      if (!exclusion.names[kind].empty() && std::ranges::count(hits, Hit{&exclusion, kind}) == 0) return false;
    }
    return IsInTimeOf(exclusion, job) && IsAtHomeOf(exclusion, job) &&
           (exclusion.spared_jobs.empty() || !exclusion.spared_jobs.contains(HashOfId(exclusion, job)));
  });
}

bool Sieve::KnowsToRecur(const Job& job) const {
  return std::ranges::any_of(exclusions_, [&](const Exclusion& exclusion) {
    return !exclusion.recurring_jobs.empty() && exclusion.recurring_jobs.contains(HashOfId(exclusion, job));
  });
}

bool Sieve::MayTakeFrom(const RecordBatch& batch) const {
  std::vector<bool> is_tried(batch.texts.size());
  for (const Record& record : batch.records) {
    if (latest_until_) {
      const Number first =
          MinKnown(MinKnown(record.submit, record.start), MinKnown(record.end, record.end - record.elapsed_s));
      if (first && first < latest_until_) return true;
    }
    for (std::size_t kind = 0; kind < Exclusion::kNameKinds; ++kind) {
      if (!has_names_[kind]) continue;
      if (KnowsNameless(record, kind)) return true;
      const Text name = record.*kNamesOfRecord[kind];
      if (!is_tried[name.ordinal()] && !KindsAbout(name.view()).empty()) return true;
      is_tried[name.ordinal()] = true;
    }
  }
  return false;
}

}  // namespace effarchive
