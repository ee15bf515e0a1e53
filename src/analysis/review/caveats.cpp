#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/ranking/tables.h"
#include "analysis/review/sections.h"
#include "base/calendar.h"
#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

std::string DescribeGaps(std::span<const DaySpan> gaps) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> named;
  for (const DaySpan gap : gaps.first(std::min(kMostNamed, gaps.size()))) {
    named.push_back(FormatDay(gap.first) + (gap.days() > 1 ? " to " + FormatDay(gap.last) : ""));
  }
  return fmt::format("{}{}", fmt::join(named, ", "), gaps.size() > kMostNamed ? " and others" : "");
}

void AddMissingDays(const Review& review, std::vector<std::string>& caveats) {
  const std::int64_t missing = review.CountDaysMissingIn(review.period);
  if (missing > 0) {
    caveats.push_back(fmt::format(
        "There is no data for {} of the {} ({}): no job was submitted, started or ended then. If a dump is missing, "
        "totals and changes are too low.",
        missing, Plural(review.DaysIn(review.period).days(), "day"),
        DescribeGaps(review.DaysMissingIn(review.period))));
  }
  const std::int64_t missing_before = review.CountDaysMissingIn(review.previous);
  if (missing_before > 0 && review.HasDataIn(review.previous)) {
    caveats.push_back(fmt::format("{} has {} without data, which the changes do not allow for.", review.previous_name,
                                  Plural(missing_before, "day")));
  }
}

void AddUnmeasured(const Group& all, std::vector<std::string>& caveats) {
  constexpr double kWellCovered = 90;
  if (!all.CoreHours()) {
    caveats.emplace_back("No job has both a run time and a number of CPUs, so there are no hours to review.");
    return;
  }
  const auto check = [&](Real coverage, std::string_view what, std::string_view hours, std::string_view cure) {
    if (!coverage || *coverage >= kWellCovered) return;
    caveats.push_back(
        *coverage == 0
            ? fmt::format("{} use was not measured for any job, so its efficiency is unknown. {}", what, cure)
            : fmt::format("{} use is known for only {} of the {}. Its efficiency is of those alone.", what,
                          Quoted(Unit::kPercent, coverage), hours));
  };
  check(all.CpuCoverage(), "CPU", "core-hours", "Dumps need TotalCPU and their steps, which sacct -X leaves out.");
  check(all.MemoryCoverage(), "Memory", "core-hours", "Dumps need their steps, with MaxRSS or TRESUsageInTot.");
  check(all.GpuCoverage(), "Average GPU", "GPU-hours", "It comes from jobstats, Ganglia or Prometheus.");
  if (all.totals.PercentOf("doubtful_core_ms", "core_ms") >= 1) {
    caveats.push_back(fmt::format(
        "{} core-hours are of jobs on several nodes whose work is seen on only one. That may be idle nodes or work "
        "started over ssh, so it does not count as waste. Node metrics for a few of their runs would tell.",
        Quoted(Unit::kHours, all.totals.AmountOf("doubtful_core_ms"))));
  }
}

}  // namespace

std::vector<std::string> Caveats(const Review& review, const Group& all, bool judges_use) {
  std::vector<std::string> caveats;
  if (all.HasJobs()) {
    AddMissingDays(review, caveats);
    if (judges_use) AddUnmeasured(all, caveats);
  } else {
    const Window span = review.site.span();
    const DaySpan days = review.DaysIn(span);
    const std::string held = span.since < span.until ? fmt::format("Its jobs are from {} to {}.", FormatDay(days.first),
                                                                   FormatDay(days.last))
                                                     : "It has no dated jobs at all.";
    const std::string whose = review.is_per_account              ? "of this account "
                              : review.request.selection.empty() ? ""
                                                                 : "that are selected ";
    caveats.push_back(fmt::format("The archive has no jobs {}in {}, so every figure is unknown. {}", whose,
                                  review.period_name, held));
  }
  if (const Real stuck = all.totals.AmountOf("stuck_core_ms"); stuck > 0) {
    caveats.push_back(fmt::format("The totals include {} core-hours of jobs that are stuck as RUNNING.",
                                  Quoted(Unit::kHours, stuck)));
  }
  const Manifest& manifest = review.source.archive().manifest();
  const std::int64_t undated = manifest.CountUndatedJobs();
  if (undated > 0) caveats.push_back(fmt::format("The archive has {}, in no period.", Plural(undated, "undated job")));
  if (manifest.rejected_lines > 0) {
    caveats.push_back(fmt::format("Ingest could not read {} of the archive's inputs; `effarchive info` says which.",
                                  Plural(manifest.rejected_lines, "line")));
  }
  return caveats;
}

Blocks OpeningBlocks(const Review& review, const Group& all, bool judges_use) {
  Blocks blocks;
  // The remarks are for the committee, and may name anyone.
  for (const std::string_view paragraph :
       SplitList(review.is_per_account ? std::string_view() : review.request.remarks, '\n'))
    blocks.emplace_back(Paragraph{std::string(paragraph)});
  for (std::string& caveat : Caveats(review, all, judges_use)) blocks.emplace_back(Warning(std::move(caveat)));
  return blocks;
}

}  // namespace effarchive
