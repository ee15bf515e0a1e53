#include "query/scan/scan.h"

#include <cstring>
#include <mutex>
#include <numeric>

#include "archive/jobs.h"
#include "base/parallel.h"
#include "system/huge_pages.h"

namespace effarchive {
namespace {

// One scan's work on any of its segments.
class SegmentScanner {
 public:
  SegmentScanner(const JobSource& source, const Filter& filter, FieldSet fields)
      : archive_(source.archive()),
        filter_(filter),
        fields_(fields | filter.needs()),
        fills_(source.PrepareEnrichers(fields_)),
        changes_stored_fields_(source.Enriches(fields_.StoredPart())) {}

  void Scan(SegmentKey key, const JobVisitor& visit) const {
    PreferHugePages();
    TextPool texts;
    std::vector<Job> copies;
    JobPointers selected;
    ReadJobs(archive_, key, fields_, texts, [&](std::span<Job> jobs) {
      // The reader reuses its jobs, so what is filled into a field that a segment lacks would reach the next ones.
      if (changes_stored_fields_) jobs = copies = {jobs.begin(), jobs.end()};
      selected.resize(jobs.size());
      std::iota(selected.begin(), selected.end(), jobs.data());
      if (!filter_.window.IsAllTime())
        std::erase_if(selected, [&](const Job* job) { return !Touches(*job, filter_.window); });
      if (!fills_.empty()) {
        for (const Job* job : selected) Enrich(jobs[job - jobs.data()], texts);
      }
      filter_.Narrow(selected);
      if (!selected.empty()) visit(selected);
    });
  }

 private:
  void Enrich(Job& job, TextPool& texts) const {
    std::memset(reinterpret_cast<char*>(&job) + kStoredBytesOfJob, 0, sizeof(Job) - kStoredBytesOfJob);
    for (const Enricher::Fill& fill : fills_) fill(job, texts);
  }

  const Archive& archive_;
  const Filter& filter_;
  FieldSet fields_;
  std::vector<Enricher::Fill> fills_;
  bool changes_stored_fields_;
};

bool MayHoldIds(const Segment& segment, const Filter& filter) {
  const auto may_hold = [&](const IdPattern& id) {
    if (!id.is_bare()) return segment.span.Holds(PlaceOf(id.id()));
    return segment.span.Overlaps(PlaceSpan::OfNumbers(*id.number(), *id.number())) ||
           segment.raw_ids.Holds(id.number());
  };
  return filter.ids.empty() || std::ranges::any_of(filter.ids, may_hold);
}

bool MayTouch(const Segment& segment, Window window) {
  return window.IsAllTime() || (segment.last_moment >= window.since && segment.first_moment < window.until);
}

}  // namespace

void JobSource::Scan(const Filter& filter, FieldSet fields, const std::function<JobVisitor()>& visitor_for) const {
  const SegmentScanner scanner(*this, filter, fields);
  ForEachInParallel(SegmentsFor(filter), [&](SegmentKey key) { scanner.Scan(key, visitor_for()); });
}

void JobSource::Feed(const Filter& filter, const std::vector<JobConsumer*>& consumers) const {
  FieldSet fields;
  for (const JobConsumer* consumer : consumers) fields |= consumer->fields();
  Scan(filter, fields, [&] {
    std::vector<JobVisitor> visitors(consumers.size());
    std::ranges::transform(consumers, visitors.begin(), &JobConsumer::StartSegment);
    return [visitors = std::move(visitors)](std::span<const Job* const> jobs) {
      for (const JobVisitor& visit : visitors) visit(jobs);
    };
  });
}

void JobSource::ScanInOrder(const Filter& filter, FieldSet fields,
                            const std::function<OrderedVisitor()>& visitor_for) const {
  const SegmentScanner scanner(*this, filter, fields);
  const auto scan = [&](SegmentKey key) {
    OrderedVisitor visitor = visitor_for();
    scanner.Scan(key, visitor.visit);
    return std::move(visitor.finish);
  };
  MapInOrder(SegmentsFor(filter), 2 * ThreadCount(), scan, [](const std::function<void()>& finish) { finish(); });
}

std::function<void(SegmentKey, const JobVisitor&)> JobSource::PrepareScan(const Filter& filter, FieldSet fields) const {
  return std::bind_front(&SegmentScanner::Scan, SegmentScanner(*this, filter, fields));
}

void JobSource::NarrowToNeighbourhood(const Filter& filter) {
  constexpr std::ptrdiff_t kReach = 3;
  const std::vector<SegmentKey> all = SegmentsFor({});
  std::set<SegmentKey> keys;
  for (const SegmentKey key : SegmentsFor(filter)) {
    const auto own = std::ranges::lower_bound(all, key);
    keys.insert(own - std::min(kReach, own - all.begin()), own + std::min(kReach + 1, all.end() - own));
  }
  // Only the jobs themselves tell which months are theirs.
  std::mutex mutex;
  Filter months;
  months.window = {Window::kOpen, -Window::kOpen};
  Scan(filter, WindowFields(), [&] {
    return [&, own_zone = zone()](std::span<const Job* const> jobs) mutable {
      for (const Job* job : jobs) {
        const Number moment = job->start.Or(job->submit).Or(job->end);
        const std::lock_guard lock(mutex);
        if (!moment || months.window.Holds(moment)) continue;
        const Window month = MonthAround(own_zone.ToWall(*moment), own_zone);
        months.window = {std::min(months.window.since, month.since), std::max(months.window.until, month.until)};
      }
    };
  });
  for (const SegmentKey key : SegmentsFor(months)) keys.insert(key);
  neighbourhood_ = std::move(keys);
}

std::vector<SegmentKey> JobSource::SegmentsFor(const Filter& filter) const {
  const Manifest& manifest = archive_.manifest();
  const std::function<bool(FieldSet)> is_enriched = std::bind_front(&JobSource::Enriches, this);
  std::vector<SegmentKey> keys;
  for (const auto& [key, segment] : manifest.segments) {
    if (neighbourhood_ && !neighbourhood_->contains(key)) continue;
    const bool may_pass = MayTouch(segment, filter.window) && filter.MayPass(segment.bounds, is_enriched);
    // What other rules noted of the jobs may not hold under today's.
    if (MayHoldIds(segment, filter) && (may_pass || manifest.rules_version != kRulesVersion)) keys.push_back(key);
  }
  return keys;
}

bool JobSource::Enriches(FieldSet fields) const {
  return std::ranges::any_of(enrichers_, [&](const Enricher& enricher) { return fields.Overlaps(enricher.provides); });
}

std::vector<Enricher::Fill> JobSource::PrepareEnrichers(FieldSet& fields) const {
  std::vector<Enricher::Fill> fills;
  for (auto enricher = enrichers_.rbegin(); enricher != enrichers_.rend(); ++enricher) {
    if (!fields.Overlaps(enricher->provides)) continue;
    fields |= enricher->needs;
    fills.insert(fills.begin(), enricher->prepare());
  }
  return fills;
}

void JobList::Add(const Job& job) { InternTexts(jobs.emplace_back(job), kForEachJobField, texts); }

void CollectJobs(const JobSource& source, const Filter& filter, FieldSet fields, JobList& list) {
  source.ScanInOrder(filter, fields, [&] {
    const auto part = std::make_shared<JobList>();
    const auto visit = [part](std::span<const Job* const> jobs) {
      for (const Job* job : jobs) part->Add(*job);
    };
    return JobSource::OrderedVisitor{visit, [part, &list] {
                                       for (const Job& job : part->jobs) list.Add(job);
                                     }};
  });
}

}  // namespace effarchive
