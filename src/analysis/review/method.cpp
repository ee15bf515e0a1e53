#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "analysis/review/sections.h"
#include "archive/ledger.h"
#include "query/scan/sorting.h"

namespace effarchive {
namespace {

Facts DataFacts(const Review& review, const Figures& figures) {
  using enum Unit;
  const DaySpan days = review.DaysIn(review.period);
  const Group& all = figures.overall();
  return {
      .facts = {
          {{"first_day", "First day", kDate}, days.first},
          {{"last_day", "Last day", kDate}, days.last},
          {{"zone", "Time zone"}, review.source.zone().name()},
          {{"days_without_data", "Days without data", kCount},
           review.CountDaysMissingIn(review.period),
           "on which no job was submitted, started or ended"},
          {{"coverage", "CPU use measured", kPercent}, ToCell(all.CpuCoverage()), "of the core-hours"},
          {{"mem_coverage", "Memory use measured", kPercent}, ToCell(all.MemoryCoverage()), "of the core-hours"},
          {{"gpu_coverage", "GPU use measured", kPercent}, ToCell(all.GpuCoverage()), "of the GPU-hours"},
          {{"judged", "Judged", kPercent}, ToCell(all.JudgedShare()), "of the core-hours were measured well enough"},
          {{"rejected_lines", "Lines set aside", kCount},
           review.source.archive().manifest().rejected_lines,
           "by ingest, in the whole archive"}}};
}

Table MissingDays(const Review& review) {
  Table table = TableOfDays(review.DaysMissingIn(review.period));
  table.title = "Days without data";
  return table;
}

Table PartitionProfiles(const Review& review, const Figures& figures) {
  using enum Unit;
  constexpr std::array kBasisNames{"settings", "node listing", "estimate from jobs"};
  Table table{"What partitions were taken to be",
              {{"partition", "Partition"},
               {"cluster", "Cluster"},
               {"cpus", "CPUs", kCount},
               {"gpus", "GPUs", kCount},
               {"threads_per_core", "Threads per core", kCount},
               {"mem_per_cpu_bytes", "Memory per CPU", kBytes},
               {"basis", "Memory from"},
               {"exempt", "Exempt"}}};
  for (const PartitionProfile& profile : review.site.partitions()) {
    if (std::ranges::count(figures.overall().partitions, &profile) == 0) continue;
    const double bytes = review.site.WorthAt(profile, review.period.until - 1).bytes_per_cpu;
    table.rows.push_back({ToCell(profile.name), ToCell(profile.cluster), ToCell(profile.cpus), ToCell(profile.gpus),
                          ToCell(profile.threads_per_core),
                          bytes > 0 ? Cell(std::int64_t{std::llround(bytes)}) : Cell(),
                          kBasisNames.at(static_cast<std::size_t>(profile.basis)), profile.is_exempt ? "yes" : "no"});
  }
  return table;
}

// The reasons may name anyone.
Table AcceptedWorkloads(const Review& review) {
  Table table{"Workloads that the centre accepts",
              {{"user", "User"}, {"workload", "Workload"}, {"until", "Until", Unit::kDate}, {"reason", "Reason"}}};
  if (review.is_per_account || review.request.pseudonym_key) return table;
  for (const auto& [user, workloads] : review.site.settings().accepted) {
    for (const auto& [workload, one] : workloads) table.rows.push_back({user, workload, one.last_day, one.reason});
  }
  return table;
}

// Job logs come by the thousand, so the small inputs of a format share a row. A path can name a user or another
// account.
Table InputsTable(const Review& review) {
  using enum Unit;
  const std::size_t most_named = review.request.pseudonym_key ? 0 : 24;
  std::vector<LedgerEntry> ledger = LatestIngests(ReadLedger(review.source.archive()));
  std::ranges::stable_sort(ledger, std::greater(), &LedgerEntry::records);

  Table table{"Inputs of the archive",
              {{"input", "Input"},
               {"format", "Format"},
               {"files", "Files", kCount},
               {"records", "Records", kCount},
               {"rejected_lines", "Lines set aside", kCount}}};
  struct Others {
    std::int64_t files = 0, records = 0, rejected_lines = 0;
  };
  std::map<std::string, Others> by_format;
  for (const LedgerEntry& entry : ledger) {
    if (table.rows.size() < most_named) {
      const std::string name = std::filesystem::path(entry.path).filename();
      table.rows.push_back(
          {name == "-" ? "standard input" : name, entry.format, 1, entry.records, entry.rejected_lines});
      continue;
    }
    Others& others = by_format[entry.format];
    ++others.files;
    others.records += entry.records;
    others.rejected_lines += entry.rejected_lines;
  }
  SortTable(table, SortOrder("input"));
  for (const auto& [format, others] : by_format) {
    table.rows.push_back(
        {most_named > 0 ? "others" : "all", format, others.files, others.records, others.rejected_lines});
  }
  return table;
}

Facts Definitions(const RankingSettings& ranking) {
  Facts terms{.title = "Definitions"};
  const auto define = [&](const char* term, std::string meaning) {
    terms.facts.push_back({{term, term}, std::move(meaning)});
  };
  define("Core-hours", "Run time times the CPUs allocated, for the part of each job that falls in the period.");
  define("CPU efficiency",
         "CPU time over core time: a ratio of sums, so a large job counts for more than a small one.");
  define("Memory efficiency",
         "Peak over allocated memory, weighted by run time. Peaks are sampled, and can miss a spike.");
  define("Time efficiency", "Run time over the time limit. An unused limit delays a job's start but holds no cores.");
  define("Idle", "Core-hours allocated and not used.");
  define("Held",
         "What a job kept from others, in core-hours: the largest of its shares of its nodes' cores, memory and GPUs. "
         "One GPU of a node's four holds a quarter of the node.");
  define("Wasted", "What it held, less the largest share that its CPU use, its peak memory or its GPU use needed.");
  define("Reclaimable", "The part of the waste that is the job's own cores.");
  define("Rank", fmt::format("By waste. It takes at least {:g} core-hours held, and {:g}% of them wasted for a cause "
                             "that has a cure. Efficient means that no job has anything to change.",
                             ranking.min_core_hours, ranking.min_reclaimable_percent));
  define("Coverage", "The share of the core-hours whose CPU use is known. The rest counts as neither used nor idle.");
  define("Mostly not measured",
         "Less than half of the core-hours could be judged, so the figures describe a minority.");
  define("Some nodes not seen",
         "Over a quarter of the hours are of jobs on several nodes whose work is seen on only one. Programs that are "
         "started over ssh look like this, so those hours count against no one.");
  define("Wait", "From when a job could have started, which is after any hold or dependency, until it did.");
  define("Against sreport",
         "Totals can differ: sreport counts reservations, may count billing units in place of CPUs, and uses the "
         "database's time zone; a dump made without sacct -D lacks the earlier attempts of requeued jobs.");
  return terms;
}

}  // namespace

Blocks MethodSection(const Review& review, const Figures& figures) {
  Blocks blocks{DataFacts(review, figures)};
  const auto add = [&](Table table) {
    if (!table.rows.empty()) blocks.emplace_back(std::move(table));
  };
  add(MissingDays(review));
  add(PartitionProfiles(review, figures));
  add(AcceptedWorkloads(review));
  if (!review.is_per_account) add(InputsTable(review));
  blocks.emplace_back(Definitions(review.site.settings().ranking));
  return blocks;
}

}  // namespace effarchive
