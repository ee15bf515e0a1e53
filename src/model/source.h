#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace effarchive {

// Each is a SchedulerInfo, defined in schedulers/. The archive stores their places: append, never reorder.
#define EFFARCHIVE_SCHEDULERS kSlurm, kPbs, kWorkflow, kLsf, kGridEngine
enum class Scheduler : std::uint8_t { EFFARCHIVE_SCHEDULERS };
inline constexpr Scheduler kLastScheduler = [] {
  using enum Scheduler;
  return std::max({EFFARCHIVE_SCHEDULERS});
}();

// Where two sources disagree on a field, the higher wins.
enum class Trust : std::uint8_t {
  kHint,         // Adds to a job that others describe, and makes none.
  kKillMessage,  // Says how a job ended, and little else.
  kSummary,      // Printed for people: rounded, or cut to fit.
  kController,   // The scheduler's own view, of the request more than of the outcome.
  kAccounting,
};

struct SourceInfo {
  std::string_view name;
  Scheduler scheduler;
  Trust trust;
  bool measures_running_jobs;  // Its usage figures hold for a job that has not ended.
};

// What can write a record, and its SourceInfo. The archive stores their places: append, never reorder.
#define EFFARCHIVE_SOURCES(ROW)                                                   \
  ROW(kSacct, "sacct", kSlurm, kAccounting, false)                                \
  ROW(kSacctJson, "sacct --json", kSlurm, kAccounting, false)                     \
  ROW(kJobcomp, "jobcomp", kSlurm, kController, false)                            \
  ROW(kScontrol, "scontrol", kSlurm, kController, false)                          \
  ROW(kSstat, "sstat", kSlurm, kAccounting, true)                                 \
  ROW(kUsageFooter, "usage footer", kSlurm, kSummary, false)                      \
  ROW(kSeff, "seff", kSlurm, kSummary, false)                                     \
  ROW(kJobinfo, "jobinfo", kSlurm, kSummary, false)                               \
  ROW(kJobstats, "jobstats", kSlurm, kSummary, true)                              \
  ROW(kReportseff, "reportseff", kSlurm, kSummary, false)                         \
  ROW(kKillMessage, "slurmstepd", kSlurm, kKillMessage, false)                    \
  ROW(kLogPath, "Slurm log name", kSlurm, kHint, false)                           \
  ROW(kPbsAccounting, "PBS accounting", kPbs, kAccounting, true)                  \
  ROW(kQstat, "qstat -f", kPbs, kController, true)                                \
  ROW(kQstatTable, "qstat table", kPbs, kSummary, true)                           \
  ROW(kPbsEpilogue, "PBS epilogue", kPbs, kSummary, true)                         \
  ROW(kPbsMark, "PBS delete or abort", kPbs, kHint, false)                        \
  ROW(kPbsLogPath, "PBS log name", kPbs, kHint, false)                            \
  ROW(kEpilogue, "site's summary", kSlurm, kSummary, false)                       \
  ROW(kNextflowTrace, "Nextflow trace", kWorkflow, kSummary, false)               \
  ROW(kSnakemakeBenchmark, "Snakemake benchmark", kWorkflow, kSummary, false)     \
  ROW(kGnuTime, "GNU time", kWorkflow, kSummary, false)                           \
  ROW(kLsfAccounting, "lsb.acct", kLsf, kAccounting, false)                       \
  ROW(kLsfReport, "LSF report", kLsf, kSummary, false)                            \
  ROW(kGridAccounting, "Grid Engine accounting", kGridEngine, kAccounting, false) \
  ROW(kGridParallelTask, "Grid Engine parallel task", kGridEngine, kHint, false)

#define EFFARCHIVE_ENUMERATOR(enumerator, ...) enumerator,
enum class Source : std::uint8_t { EFFARCHIVE_SOURCES(EFFARCHIVE_ENUMERATOR) };

#define EFFARCHIVE_INFO(enumerator, name, scheduler, trust, measures) \
  SourceInfo{name, Scheduler::scheduler, Trust::trust, measures},
inline constexpr std::array kSources{EFFARCHIVE_SOURCES(EFFARCHIVE_INFO)};

constexpr const SourceInfo& Describe(Source source) { return kSources[static_cast<std::size_t>(source)]; }

}  // namespace effarchive
