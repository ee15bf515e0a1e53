#include "parsers/site/processes.h"

#include <fmt/format.h>

#include "analysis/processes/reading.h"
#include "base/quantity.h"
#include "cli/console.h"
#include "cli/job_reader.h"
#include "cli/options.h"
#include "query/scan/job_detail.h"
#include "system/small_file.h"

namespace effarchive {
namespace {

NodeShare NodeShareOf(const Arguments& arguments) {
  NodeShare share;
  if (const auto id = arguments.Get("job")) {
    JobReader reader(arguments, {.can_ask = true, .ids = {*id}});
    const JobDetail detail = reader.FindJob(*id);
    const Job& job = detail.job;
    const Number nodes = job.nodes.IfPositive().Or(1);
    share = {(job.cpus / nodes).IfPositive(), job.mem_alloc_bytes / nodes, job.user.str()};
  }
  if (const auto cpus = arguments.GetCount("cpus")) share.cpus = static_cast<std::int64_t>(*cpus);
  return share;
}

ExitStatus RunProcesses(const Arguments& arguments) {
  const Destination destination = DestinationOf(arguments);
  std::vector<NamedSnapshot> all;
  for (const std::string& path : arguments.operands()) {
    const std::string text = ReadSmallFile(path, /*most_mebibytes=*/32), file = path == "-" ? "standard input" : path;
    std::vector<ProcessSnapshot> snapshots = BlamingPlace(file, [&] { return ParseProcessSnapshots(text); });
    for (ProcessSnapshot& one : snapshots) {
      const std::string name = snapshots.size() > 1 ? fmt::format("{}:{}", file, one.line) : file;
      if (one.unread_lines > 0)
        Warn(fmt::format("{}: left out {} that did not fit the header", name, Plural(one.unread_lines, "line")));
      all.push_back({name, std::move(one)});
    }
  }
  const NodeShare share = NodeShareOf(arguments);
  if (destination.format.is_for_reading) {
    WriteDocument(SnapshotPage(all, share), destination);
  } else {
    OpenTable(destination)->Write(SnapshotTable(all, share));
  }
  return kDone;
}

std::string ProcessesDetails() {
  return "A FILE, or - for standard input, holds the output of ps -l, ps u, ps -Lf, ps m -l, top -b or top -b -H. It "
         "may\n"
         "have been pasted below a prompt. A worker is a thread where threads are shown, else a process; shells and\n"
         "launchers are none. Commands' arguments are never printed or kept.\n";
}

}  // namespace

Command ProcessesCommand() {
  return {.name = "processes",
          .operands = "FILE...",
          .summary = "Say from saved ps or top output whether a job's workers are busy, idle or starved",
          .examples = {"effarchive processes sample-data/processes/one-rank-works.txt --cpus 4",
                       "effarchive processes sample-data/processes/*.txt --format csv"},
          .option_groups = {{"The allocation",
                             {{"cpus", "N", "the cores that the job has on that node"},
                              {"job", "ID", "take its cores, memory and user from this job"}}},
                            LiveSourceOptions(),
                            OutputOptions()},
          .run = RunProcesses,
          .details = ProcessesDetails};
}

}  // namespace effarchive
