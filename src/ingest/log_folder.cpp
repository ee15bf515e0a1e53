#include "ingest/log_folder.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"
#include "ingest/input_list.h"
#include "parsers/joblog/log_name.h"

namespace effarchive {

std::function<bool(const Job&)> HasLogIn(const std::string& folder) {
  namespace fs = std::filesystem;
  if (!fs::is_directory(folder)) throw Error(fmt::format("--from {}: there is no such folder", folder));
  std::set<std::pair<Scheduler, JobId>> named;
  for (const Input& input : ListInputs({&folder, 1}, {})) {
    if (const LogName name = ReadLogName(input.path); name.job) named.emplace(name.scheduler, *name.job);
  }
  const std::string prefix = (fs::absolute(folder) / "").lexically_normal();
  return [prefix, named = std::move(named)](const Job& job) {
    return job.output.view().starts_with(prefix) || named.contains({job.scheduler, job.id}) ||
           named.contains({job.scheduler, JobId{job.raw_id, IdForm::kRaw}});
  };
}

}  // namespace effarchive
