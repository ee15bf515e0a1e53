#include "query/nodes/join.h"

#include <tbb/task_arena.h>

#include <algorithm>

#include "query/nodes/stays.h"
#include "query/scan/scan.h"

namespace effarchive {
namespace {

struct StayOnNode {
  std::size_t node;
  Window stay;
};

void ListStays(const Job& job, const SeriesCatalogue& catalogue, Window period, std::vector<StayOnNode>& stays) {
  for (RunShare run : RunsOf(job)) {
    // A run that is not known to have ended may still be on its nodes.
    if (IsLive(job.state)) run.end = run.end.Or(run.start + job.time_limit_s).Or(period.until);
    const Window stay = StayOf(run).Within(period);
    if (stay.Seconds() == 0) continue;
    for (const std::string& host : HostsOf(run)) {
      if (const auto node = catalogue.Find(host, job.cluster.view())) stays.push_back({*node, stay});
    }
  }
}

}  // namespace

void NodeJoin::AddStay(std::size_t node, Window stay, TimeAlone& alone) const {
  for (const Period* period : PeriodsOf(node, stay)) {
    const std::vector<SoleUse>& uses = period->sole_uses[node].Get([&] { return MeasureSoleUses(node, *period); });
    alone.shared_s += stay.Within(period->span).Seconds();
    // Whoever had the node alone during this job's stay is this job.
    auto use = std::ranges::lower_bound(uses, stay.since, {}, [](const SoleUse& one) { return one.span.since; });
    for (; use != uses.end() && use->span.until <= stay.until; ++use) {
      alone.spans.push_back(use->span);
      alone.shared_s -= use->span.Seconds();
      alone.activity += use->activity;
    }
  }
}

Activity NodeJoin::ActivityOfOnly(std::size_t node, std::span<const Window> stays) const {
  Activity activity;
  if (stays.empty()) return activity;
  const Window whole{std::ranges::min(stays, {}, &Window::since).since,
                     std::ranges::max(stays, {}, &Window::until).until};
  for (const Period* period : PeriodsOf(node, whole)) {
    const std::vector<Window> spans = SpansOfOnly(stays, StaysOn(node, *period));
    if (spans.empty()) continue;
    activity += catalogue_.Load(node, {spans.front().since, spans.back().until}, IsActivityMetric).ActivityOver(spans);
  }
  return activity;
}

std::vector<const NodeJoin::Period*> NodeJoin::PeriodsOf(std::size_t node, Window span) const {
  std::vector<const Period*> periods;
  span = span.Within(catalogue_.SpanOf(node));
  if (span.Seconds() == 0) return periods;
  const std::lock_guard lock(mutex_);
  for (std::int64_t number = span.since / kSeriesPeriod; number * kSeriesPeriod < span.until; ++number) {
    const auto [entry, is_new] = periods_.try_emplace(number);
    Period& period = entry->second;
    if (is_new) {
      period.span = {number * kSeriesPeriod, (number + 1) * kSeriesPeriod};
      period.sole_uses = decltype(period.sole_uses)(catalogue_.size());
    }
    periods.push_back(&period);
  }
  return periods;
}

std::span<const Window> NodeJoin::StaysOn(std::size_t node, const Period& period) const {
  // This runs within another scan, whose tasks would wait here for good if this thread took one up meanwhile.
  return period.stays.Get([&] { return tbb::this_task_arena::isolate([&] { return FindStays(period.span); }); })[node];
}

std::vector<std::vector<Window>> NodeJoin::FindStays(Window period) const {
  Filter filter;
  filter.window = period;
  const FieldSet fields = kRunFields | FieldSet(&Job::node_list, &Job::cluster, &Job::state, &Job::time_limit_s);
  std::vector<std::vector<Window>> by_node(catalogue_.size());
  std::mutex mutex;
  JobSource(archive_).Scan(filter, fields, [&] {
    return [&](std::span<const Job* const> jobs) {
      std::vector<StayOnNode> stays;
      for (const Job* job : jobs) ListStays(*job, catalogue_, period, stays);
      const std::lock_guard lock(mutex);
      for (const auto& [node, stay] : stays) by_node[node].push_back(stay);
    };
  });
  return by_node;
}

std::vector<NodeJoin::SoleUse> NodeJoin::MeasureSoleUses(std::size_t node, const Period& period) const {
  const std::vector<Window> spans = SpansOfOneStay(StaysOn(node, period));
  std::vector<SoleUse> uses;
  if (spans.empty()) return uses;
  const NodeMetrics metrics = catalogue_.Load(node, {spans.front().since, spans.back().until}, IsActivityMetric);
  uses.reserve(spans.size());
  for (const Window& span : spans) uses.push_back({span, metrics.ActivityOver({&span, 1})});
  return uses;
}

}  // namespace effarchive
