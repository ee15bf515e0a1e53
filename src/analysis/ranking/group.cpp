#include "analysis/ranking/group.h"

#include <fmt/format.h>

#include <ctime>

#include "base/calendar.h"
#include "base/error.h"

namespace effarchive {
namespace {

Group::Standing StandingOf(const Group& group, const RankingSettings& settings) {
  using enum Group::Standing;
  const double hours = group.CoreHours().value_or(0);
  const double exempt_hours = group.totals.AmountOf("exempt_core_ms").value_or(0);
  if (exempt_hours > 0 && exempt_hours == hours) return kExempt;
  if (!group.ReclaimableShare()) return kUnjudged;
  if (hours - exempt_hours < settings.min_core_hours) return kLittleUse;
  return group.ReclaimableShare() < settings.min_reclaimable_percent ? kEfficient : kRanked;
}

// Capacity is counted while there is an archive to count against, and never in the future.
Window CountedPart(Window window, Window archived) {
  if (window.since == -Window::kOpen) window.since = archived.since;
  if (window.until == Window::kOpen) window.until = archived.until;
  window.until = std::min(window.until, std::max<std::int64_t>(std::time(nullptr), archived.until));
  return window;
}

}  // namespace

Group& Group::Previous() { return *(previous ? previous : previous = std::make_shared<Group>(Group{{needs}})); }

Group& Group::operator+=(const Group& other) {
  Tally::operator+=(other);
  if (other.previous) Previous() += *other.previous;
  return *this;
}

void Group::Finish(const AnalysedArchive& archive, const GroupKeys& keys, Window period) {
  for (std::vector<std::int64_t>* values : {&waits_s, &elapsed_s, &peak_bytes}) std::ranges::sort(*values);
  standing = StandingOf(*this, archive.site_settings.ranking);
  rank = standing == Standing::kRanked ? 1 : Number();
  // Partitions may share nodes, so nothing else has a capacity, not even their total.
  const bool is_of_partition = std::ranges::count(keys, &Job::partition, &GroupKey::text) > 0;
  if (!partitions.empty() && is_of_partition && !HasKey(keys, GroupKey::Kind::kNode))
    window_hours =
        Divide(Number(CountedPart(period, archive.site().span()).Within(id.window).Seconds()).IfPositive(), kHour);
}

Real Group::LostCoreHours() const {
  return (totals["failed_core_ms"] + totals["timeout_core_ms"] + totals["out_of_memory_core_ms"]).Hours();
}

Real Group::ShareOfMeasuredGpus(MeasureId milli_ms) const {
  const Real percent = totals.PercentOf(milli_ms, "measured_gpu_ms");
  return percent ? *percent / (100 * kMilli) : percent;
}

Real Group::CapacityHours(Number PartitionProfile::*size) const {
  Number total = 0;
  for (const PartitionProfile* partition : partitions) total = total + partition->*size;
  return total > 0 && window_hours ? static_cast<double>(*total) * *window_hours : Real();
}

Real Group::ShareOfCapacity(MeasureId held_ms, Number PartitionProfile::*size) const {
  const Real hours = CapacityHours(size);
  return hours ? totals[held_ms].In(1000.0 * kHour * *hours / 100) : hours;
}

std::string Group::Note() const {
  constexpr std::array<std::string_view, 5> kReasons{"", "", "exempt", "little use", "efficient"};
  std::vector<std::string_view> marks;
  if (const Real judged = JudgedShare(); judged && *judged < 50)
    marks.emplace_back(*judged > 0 ? "mostly unmeasured" : "unmeasured");
  if (IsDoubtful()) marks.emplace_back("doubtful");
  if (standing > Standing::kUnjudged) marks.push_back(kReasons.at(static_cast<std::size_t>(standing)));
  return fmt::to_string(fmt::join(marks, "; "));
}

SortKey& Group::AddOrder(bool is_fair, SortKey& key) const {
  const auto add = [&](Real hours) { key.Add(ToCell(hours), /*descends=*/true); };
  key.Add(HasJobs() ? Cell("") : Cell());
  if (is_fair) key.Add(ToCell(rank)), add(ReclaimableCoreHours());
  add(IdleCoreHours());
  if (is_fair) add(CoreHours());
  return key.AddNames(id.cells);
}

Window PreviousWindow(Window window, Zone zone) {
  if (window.since == -Window::kOpen || window.until == Window::kOpen) {
    throw Error("there is no previous period to one without both ends",
                "give --month, --quarter, or --since and --until");
  }
  const std::int64_t since = zone.ToWall(window.since);
  const std::int64_t until = zone.ToWall(window.until);
  if (since != StartOfMonth(since) || until != StartOfMonth(until))
    return {zone.ToEpoch(2 * since - until), window.since};
  int months = 1;
  while (StartOfMonth(since, months) < until) ++months;
  return {zone.ToEpoch(StartOfMonth(since, -months)), window.since};
}

}  // namespace effarchive
