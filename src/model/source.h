#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace effarchive {

// What wrote a record. The archive stores these numbers: append, never reorder.
enum class Source : std::uint8_t {
  kSacct,
  kSacctJson,
  kJobcomp,
  kScontrol,
  kSstat,
  kUsageFooter,
  kSeff,
  kJobinfo,
  kJobstats,
  kReportseff,
  kKillMessage,
  kLogPath,
  kPbsAccounting,
  kQstat,
  kQstatTable,
  kPbsEpilogue,
  kPbsMark,
  kPbsLogPath,
  kEpilogue,
};

enum class Scheduler : std::uint8_t { kSlurm, kPbs };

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

inline constexpr auto kSources = std::to_array<SourceInfo>({
    {"sacct", Scheduler::kSlurm, Trust::kAccounting, false},
    {"sacct --json", Scheduler::kSlurm, Trust::kAccounting, false},
    {"jobcomp", Scheduler::kSlurm, Trust::kController, false},
    {"scontrol", Scheduler::kSlurm, Trust::kController, false},
    {"sstat", Scheduler::kSlurm, Trust::kAccounting, true},
    {"usage footer", Scheduler::kSlurm, Trust::kSummary, false},
    {"seff", Scheduler::kSlurm, Trust::kSummary, false},
    {"jobinfo", Scheduler::kSlurm, Trust::kSummary, false},
    {"jobstats", Scheduler::kSlurm, Trust::kSummary, true},
    {"reportseff", Scheduler::kSlurm, Trust::kSummary, false},
    {"slurmstepd", Scheduler::kSlurm, Trust::kKillMessage, false},
    {"Slurm log name", Scheduler::kSlurm, Trust::kHint, false},
    {"PBS accounting", Scheduler::kPbs, Trust::kAccounting, true},
    {"qstat -f", Scheduler::kPbs, Trust::kController, true},
    {"qstat table", Scheduler::kPbs, Trust::kSummary, true},
    {"PBS epilogue", Scheduler::kPbs, Trust::kSummary, true},
    {"PBS delete or abort", Scheduler::kPbs, Trust::kHint, false},
    {"PBS log name", Scheduler::kPbs, Trust::kHint, false},
    {"site's summary", Scheduler::kSlurm, Trust::kSummary, false},
});

constexpr const SourceInfo& Describe(Source source) { return kSources[static_cast<std::size_t>(source)]; }

}  // namespace effarchive
