#include "housekeeping/unwanted.h"

#include <algorithm>

namespace effarchive {

bool Unwanted::HasJob(const Job& job) const {
  const auto allows = [](const std::vector<std::string>& names, Text name) {
    return names.empty() || std::ranges::count(names, name.view()) > 0;
  };
  if (!allows(users, job.user) || !allows(accounts, job.account) || !allows(clusters, job.cluster)) return false;
  if (period.IsAllTime()) return true;
  const std::optional<Window> span = SpanOf(job);
  return span && span->since >= period.since && span->until <= period.until;
}

bool Unwanted::HasAllOf(Text input_set) const {
  return input_set && std::ranges::all_of(DecodeInputSet(input_set), [&](InputId id) { return inputs.contains(id); });
}

}  // namespace effarchive
