#include "query/group/keys.h"

#include <fmt/format.h>
#include "base/error.h"
#include "base/strings.h"
#include "query/filter/window.h"
#include "query/group/stages.h"
#include "query/nodes/job_parts.h"
#include "result/readable.h"

namespace effarchive {
namespace {

// There is one label more than there are limits, and each limit is the most that its label takes.
GroupKey KeyOfRanges(Heading heading, Number Job::*field, const std::vector<std::int64_t>& limits,
                     const std::vector<std::string_view>& labels) {
  const auto place = [=](const Job& job) -> std::uint64_t {
    return job.*field > 0 ? std::ranges::lower_bound(limits, *(job.*field)) - limits.begin() : labels.size();
  };
  const auto read = [=](const Job& job) {
    return place(job) < labels.size() ? labels[place(job)] : std::string_view();
  };
  return {.column = {std::move(heading), "", field, read}, .code = place, .labels = labels};
}

std::vector<GroupKey> DeclareGroupKeys() {
  using enum GroupKey::Kind;
  std::vector<GroupKey> keys{
      {FindJobColumn("account"), &Job::account},
      {FindJobColumn("department"), &Job::department},
      {FindJobColumn("user"), &Job::user},
      {FindJobColumn("partition"), &Job::partition},
      {{{"array", "Array", Unit::kCode}, "", &Job::id, [](const Job& job) { return ToCell(job.id.number); }},
       nullptr,
       [](const Job& job) -> std::uint64_t { return *job.id.number; },
       kArray},
      {FindJobColumn("qos"), &Job::qos},
      {FindJobColumn("name"), &Job::name},
      {FindJobColumn("workload"), &Job::name, nullptr, kOfName},
      {FindJobColumn("group"), &Job::group},
      {FindJobColumn("state"), nullptr, [](const Job& job) { return static_cast<std::uint64_t>(job.state); }},
      {FindJobColumn("cluster"), &Job::cluster},
      {FindJobColumn("gpu_type"), &Job::gpu_type},
      {FindJobColumn("reservation"), &Job::reservation},
      {FindJobColumn("wckey"), &Job::wckey},
      {FindJobColumn("reason"), &Job::reason},
      StageKey({}),
      KeyOfRanges({"size", "CPUs"}, &Job::cpus, {1, 4, 16, 64, 256, 1024, 4096},
                  {"1", "2 to 4", "5 to 16", "17 to 64", "65 to 256", "257 to 1024", "1025 to 4096", "over 4096"}),
      KeyOfRanges({"limit", "Time limit"}, &Job::time_limit_s, {kHour, 4 * kHour, 12 * kHour, kDay, 3 * kDay, 7 * kDay},
                  {"up to 1 hour", "up to 4 hours", "up to 12 hours", "up to 1 day", "up to 3 days", "up to 7 days",
                   "over 7 days"}),
      {{{"node", "Node"}, "", JobPartFields(), FindJobColumn("node_list").read}, &Job::node_list, nullptr, kNode},
      {{{"all", "Jobs of"}, "", {}, [](const Job&) { return Cell("all"); }},
       nullptr,
       [](const Job&) { return std::uint64_t{0}; }},
  };
  for (const PeriodKind& period : kPeriodKinds) {
    const Heading heading{std::string(period.name), std::string(period.title),
                          period.cycle_s == kDay ? Unit::kCode : Unit::kText};
    keys.push_back(
        {.column = {heading, "", WindowFields(), [](const Job&) { return Cell(); }}, .kind = kTime, .period = &period});
    if (period.cycle_s > kDay) keys.back().labels.assign(kWeekdays.begin(), kWeekdays.end());
  }
  return keys;
}

std::span<const GroupKey> AllGroupKeys() {
  static const std::vector<GroupKey> keys = DeclareGroupKeys();
  return keys;
}

}  // namespace

std::vector<std::string_view> GroupKeyNames() {
  std::vector<std::string_view> names;
  for (const GroupKey& key : AllGroupKeys()) names.emplace_back(key.heading().name);
  return names;
}

GroupKeys FindGroupKeys(std::string_view comma_separated, const std::function<std::span<const GroupKey>()>& more) {
  std::vector<std::string_view> names = GroupKeyNames();
  const std::size_t usual = names.size();
  GroupKeys keys;
  for (const std::string_view name : SplitList(comma_separated)) {
    if (more && names.size() == usual && std::ranges::count(names, Lowercase(name)) == 0) {
      for (const GroupKey& key : more()) names.emplace_back(key.heading().name);
    }
    const std::size_t place = std::ranges::find(names, Lowercase(name)) - names.begin();
    if (place == names.size()) throw UnknownName("key", name, names);
    const GroupKey* key = place < usual ? &AllGroupKeys()[place] : &more()[place - usual];
    if (std::ranges::count(keys, key) == 0) keys.push_back(key);
  }
  if (keys.empty()) throw UnknownName("key", comma_separated, names);
  return keys;
}

Window PeriodAround(std::int64_t moment, const GroupKeys& keys, Zone& zone) {
  Window period;
  for (const GroupKey* key : keys) {
    if (key->period) period = period.Within(key->period->Around(moment, zone));
  }
  return period;
}

bool HasOwnOrder(const GroupKeys& keys) {
  return std::ranges::any_of(keys, [](const GroupKey* key) { return key->period || !key->labels.empty(); });
}

std::string OrderByKeys(const GroupKeys& keys, std::span<const Cell> cells) {
  std::string order;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::vector<std::string_view>& labels = keys[i]->labels;
    const Real place =
        labels.empty() ? AsReal(cells[i]) : Real(std::ranges::find(labels, TextOf(cells[i])) - labels.begin());
    order.append(place ? fmt::format("{:020.0f}", *place) : std::string(TextOf(cells[i]))).append("\t");
  }
  return order;
}

std::string NameOfKey(const GroupKey& key, const Cell& cell) {
  if (!IsKnown(cell)) return "no " + key.heading().name;
  const Real number = AsReal(cell);
  return number ? ReadableNumber(key.heading().unit, *number) : std::string(TextOf(cell));
}

}  // namespace effarchive
