// The newer form of the usage footer, in which every figure is rounded to one decimal of a fitting unit:
//
//   Job 123 consumed 0.1 billing hours from project nn1234k.
//   Submitted 2025-03-04T13:52:44; waited 0.0 seconds in the queue after becoming eligible to run.
//   Requested wallclock time: 10.0 minutes
//   Task and CPU statistics:
//   ID         CPUs  Tasks  CPU util                Start  Elapsed  Exit status
//   123           4            0.0 %  2025-03-04T13:52:44   78.0 s  0
//   Used CPU time:   4.8 CPU minutes
//   Memory statistics, in GiB:
//   ID         Alloc   Usage
//   123          4.0
//   123.batch    4.0     0.9
#pragma once

#include <optional>
#include <string_view>

#include "parsers/joblog/layout.h"

namespace effarchive {

class BillingFooter {
 public:
  explicit BillingFooter(Log& log) : log_(log) {}

  static bool Opens(std::string_view line);

  // Takes the lines in turn, and passes over those that are not its own.
  void Read(std::string_view line);
  bool IsInTable() const { return read_row_ != nullptr; }
  bool HasTables() const { return static_cast<bool>(job_.cpus); }
  // Nothing if no line named a job.
  std::optional<Record> job() const { return job_.id.number ? std::optional(job_) : std::nullopt; }

 private:
  void ReadSentence(std::string_view line);
  void ReadCpuRow(std::string_view line);
  void ReadMemoryRow(std::string_view line);

  Log& log_;
  Record job_{.rounded_cells = 2};
  void (BillingFooter::*read_row_)(std::string_view) = nullptr;  // Of the table that is open.
  std::string_view memory_unit_;
};

}  // namespace effarchive
