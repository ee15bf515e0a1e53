#include "analysis/ranking/group.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ctime>
#include <map>

#include "analysis/capacity/hardware.h"
#include "base/calendar.h"
#include "base/error.h"

namespace effarchive {
namespace {

Group::Standing StandingOf(const Group& group, const RankingSettings& settings) {
  using enum Group::Standing;
  const Totals& totals = group.totals;
  const auto hours_of = [&](MeasureId measure) { return totals[measure].Hours().value_or(0); };
  const double excused = hours_of("exempt_core_ms") + hours_of("accepted_core_ms");
  if (excused > 0 && excused >= hours_of("core_ms")) return hours_of("accepted_core_ms") > 0 ? kAccepted : kExempt;
  const Real explained = group.ExplainedShare();
  if (!explained) return kUnjudged;

  const bool is_partly_seen = group.JudgedShare() < 50 || group.IsDoubtful();
  if (hours_of("judged_held_ms") < settings.min_core_hours)
    return is_partly_seen && hours_of("core_ms") - excused >= settings.min_core_hours ? kUnjudged : kLittleUse;
  const double least = settings.min_reclaimable_percent;
  if (*explained >= least) return HasMended(totals, settings) ? kMended : kRanked;
  if (is_partly_seen) return kUnjudged;
  if (group.WastedShare() >= least) return kNoClearCause;
  return totals["jobs_to_change"].OrZero() > 0 ? kMostlyWellUsed : kEfficient;
}

}  // namespace

bool HasMended(const Totals& totals, const RankingSettings& settings) {
  const double least = settings.min_reclaimable_percent;
  const Real waste_since = totals.PercentOf("new_explained_ms", "new_judged_held_ms");
  return totals.PercentOf("explained_ms", "judged_held_ms") >= least && waste_since && *waste_since < least &&
         totals["new_less_old_elapsed_ms"].OrZero() > 0;
}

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
  if (!partitions.empty()) SetCapacity(keys, archive.site().CountedPart(period).Within(id.window));
}

void Group::SetCapacity(const GroupKeys& keys, Window window) {
  const bool is_of_partition = std::ranges::count(keys, &Job::partition, &GroupKey::text) > 0;
  const auto divides_cluster = [](const GroupKey* key) {
    return !key->period && key->text != &Job::cluster && key->heading().name != "all";
  };
  if (HasKey(keys, GroupKey::Kind::kNode) || (!is_of_partition && std::ranges::any_of(keys, divides_cluster))) return;
  // In a fixed order, so that the sum does not depend on which job came first.
  std::map<std::pair<std::string_view, std::string_view>, const Capacity*> pools;
  for (const PartitionProfile* one : partitions) {
    pools[{one->cluster, is_of_partition ? std::string_view(one->name) : ""}] =
        is_of_partition ? &one->capacity : one->capacity_of_cluster.get();
  }
  double cores = 0, gpus = 0;
  for (const auto& [name, pool] : pools) {
    if (SpansDuring(window.since, window.until, *pool).empty()) continue;
    cores += OrNan(CapacityHoursIn(window, *pool, &Hardware::cpus));
    gpus += CapacityHoursIn(window, *pool, &Hardware::gpus).value_or(0);
  }
  capacity_core_hours = cores > 0 ? Real(cores) : std::nullopt;
  capacity_gpu_hours = gpus > 0 && cores > 0 ? Real(gpus) : std::nullopt;
}

Real Group::LostCoreHours() const {
  return (totals["failed_core_ms"] + totals["timeout_core_ms"] + totals["out_of_memory_core_ms"]).Hours();
}

Real Group::GpuEfficiency() const {
  const Real percent = totals.PercentOf("used_gpu_milli_ms", "measured_gpu_ms");
  return percent ? *percent / (100 * kMilli) : percent;
}

std::string Group::Marks(std::size_t wording) const {
  using Mark = std::array<std::string_view, 2>;
  constexpr auto kStandings = std::to_array<Mark>({{},
                                                   {},
                                                   {"exempt", "exempt"},
                                                   {"accepted", "accepted by the centre"},
                                                   {"little use", "little use"},
                                                   {"mended", "has improved"},
                                                   {"no clear cause", "nothing to cure"},
                                                   {"mostly well used", "mostly well used"},
                                                   {"efficient", "efficient"}});
  std::vector<std::string_view> marks;
  const auto add = [&](Mark mark) { marks.push_back(mark.at(wording)); };
  if (const Real judged = JudgedShare(); judged && *judged < 50)
    add(*judged > 0 ? Mark{"mostly unmeasured", "mostly not measured"} : Mark{"unmeasured", "not measured"});
  if (IsDoubtful()) add({"doubtful", "some nodes not seen"});
  if (standing > Standing::kUnjudged) add(kStandings.at(static_cast<std::size_t>(standing)));
  return fmt::to_string(fmt::join(marks, "; "));
}

SortKey& Group::AddOrder(bool is_fair, SortKey& key) const {
  const auto add = [&](Real hours) { key.Add(ToCell(hours), /*descends=*/true); };
  key.Add(HasJobs() ? Cell("") : Cell());
  if (is_fair) key.Add(ToCell(rank)), add(WastedHours());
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
