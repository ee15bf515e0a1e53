#include "query/group/keys.h"

#include "base/error.h"
#include "base/strings.h"
#include "query/filter/window.h"
#include "query/nodes/job_parts.h"

namespace effarchive {
namespace {

std::vector<GroupKey> DeclareGroupKeys() {
  using enum GroupKey::Kind;
  return {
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
      {.column = {{"month", "Month"}, "", WindowFields(), [](const Job&) { return Cell(); }}, .kind = kMonth},
      {{{"node", "Node"}, "", JobPartFields(), FindJobColumn("node_list").read}, &Job::node_list, nullptr, kNode},
      {{{"all", "Jobs of"}, "", {}, [](const Job&) { return Cell("all"); }},
       nullptr,
       [](const Job&) { return std::uint64_t{0}; }},
  };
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

GroupKeys FindGroupKeys(std::string_view comma_separated) {
  const std::vector<std::string_view> names = GroupKeyNames();
  GroupKeys keys;
  for (const std::string_view name : SplitList(comma_separated)) {
    const auto found = std::ranges::find(names, Lowercase(name));
    if (found == names.end()) throw UnknownName("key", name, names);
    const GroupKey* key = &AllGroupKeys()[found - names.begin()];
    if (std::ranges::count(keys, key) == 0) keys.push_back(key);
  }
  if (keys.empty()) throw UnknownName("key", comma_separated, names);
  return keys;
}

}  // namespace effarchive
