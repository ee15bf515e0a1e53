#include "parsers/limits.h"

#include <fmt/format.h>

#include "base/quantity.h"
#include "model/host_list.h"
#include "model/rules/task_set.h"
#include "parsers/slurm/js1.h"

namespace effarchive {

void WarnOfUnusableJs1(RecordSink& sink) {
  sink.Warn(
      fmt::format("JS1 summaries that are damaged, or unpack to over {}, were left out", FormatBytes(kMaxJs1Size)));
}

void CheckHostList(std::string_view list, RecordSink& sink) {
  if (const Number count = CountHosts(list); count && count <= kMaxHostsInList) return;
  sink.Warn(fmt::format("host lists that are malformed, or pass the limit of {} hosts, tie their jobs to no node",
                        FormatCount(kMaxHostsInList)));
}

void CheckTaskList(std::string_view list, RecordSink& sink) {
  if (!TaskSet::PassesLimit(list)) return;
  sink.Warn(fmt::format("array ranges that pass the limit of {} for an index stay as written, and count as one task",
                        FormatCount(TaskSet::kMaxIndex)));
}

}  // namespace effarchive
