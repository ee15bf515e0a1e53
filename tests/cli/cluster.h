// A small cluster whose figures can be worked out by hand, for the fair ranking and the review.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "base/calendar.h"
#include "base/quantity.h"
#include "support/shell.h"

namespace effarchive {

struct ClusterJob {
  std::string account = "a";
  std::string partition = "cpu";
  int cpus = 10;
  double busy_cpus = 1;
  int gibibytes = 40, peak_gibibytes = 1;  // A peak of 0 is not measured.
  int hours = 100;
  int month = 11, day = 3;
  int wait_minutes = 0;
  int nodes = 1, gpus = 0;
  std::string state = "COMPLETED";
};

class ClusterTest : public ::testing::Test, public testing::Shell {
 protected:
  using Shell::Run;

  // Each job's user is named after its account.
  void Ingest(const std::vector<ClusterJob>& jobs) {
    std::string dump =
        "JobID|User|Account|Partition|State|Submit|Start|End|Elapsed|Timelimit|AllocTRES|NTasks|TotalCPU|MaxRSS\n";
    for (const ClusterJob& job : jobs) {
      const std::int64_t start = *StartOfDay(2025, job.month, job.day) + 12 * kHour;
      const std::int64_t elapsed = job.hours * kHour;
      const std::string run =
          fmt::format("{}|{}|{}", FormatStamp(start), job.state == "RUNNING" ? "Unknown" : FormatStamp(start + elapsed),
                      FormatDuration(elapsed));
      const std::string cpu_time =
          FormatDuration(static_cast<std::int64_t>(job.busy_cpus * static_cast<double>(elapsed)));
      dump += fmt::format(
          "{0}|user_{1}|{1}|{2}|{3}|{4}|{5}|5-00:00:00|billing={6},cpu={7},mem={8}G,node={9},gres/gpu={10}||{11}|\n",
          ++last_id_, job.account, job.partition, job.state, FormatStamp(start - job.wait_minutes * kMinute), run,
          2 * job.cpus, job.cpus, job.gibibytes, job.nodes, job.gpus, cpu_time);
      if (job.peak_gibibytes == 0) continue;
      dump += fmt::format("{}.batch||{}||{}||{}|||1|{}|{}G\n", last_id_, job.account, job.state, run, cpu_time,
                          job.peak_gibibytes);
    }
    Write("dump", dump);
    Out("effarchive ingest dump");
  }

  // One column of a command's CSV, as `key=value` in the order of the rows.
  std::string Column(const std::string& command, const std::string& key, const std::string& column) const {
    std::vector<std::string> pairs;
    for (const testing::CsvRow& row : Csv("effarchive " + command)) pairs.push_back(row.at(key) + "=" + row.at(column));
    return fmt::to_string(fmt::join(pairs, " "));
  }

 private:
  int last_id_ = 0;
};

}  // namespace effarchive
