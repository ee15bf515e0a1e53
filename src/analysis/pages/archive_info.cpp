#include "analysis/pages/archive_info.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "archive/ledger.h"
#include "archive/series/series.h"
#include "base/quantity.h"
#include "query/nodes/unmatched.h"
#include "query/scan/data_days.h"

namespace effarchive {
namespace {

Section Contents(const Archive& archive, const std::vector<DaySpan>& days, std::size_t inputs) {
  const Manifest& manifest = archive.manifest();
  std::int64_t records = 0;
  for (const auto& [key, segment] : manifest.segments) records += segment.record_count;
  Section section{
      "archive",
      "",
      {Facts{{
          {{"file", "File"}, archive.file().string()},
          {{"size_bytes", "Size", Unit::kBytes}, static_cast<std::int64_t>(std::filesystem::file_size(archive.file()))},
          {{"format_version", "Format version", Unit::kCode}, archive.format_version()},
          {{"timezone", "Time zone"}, manifest.zone},
          {{"jobs", "Jobs", Unit::kCount}, manifest.CountJobs()},
          {{"undated_jobs", "Undated jobs", Unit::kCount}, manifest.CountUndatedJobs()},
          {{"records", "Records", Unit::kCount}, records},
          {{"nodes_with_metrics", "Nodes with metrics", Unit::kCount}, std::ssize(NodesWithSeries(archive))},
          {{"first_day", "First day", Unit::kDate}, days.empty() ? Cell() : Cell(days.front().first)},
          {{"last_day", "Last day", Unit::kDate}, days.empty() ? Cell() : Cell(days.back().last)},
          {{"inputs", "Inputs", Unit::kCount}, static_cast<std::int64_t>(inputs)},
          {{"rejected_lines", "Lines set aside", Unit::kCount}, manifest.rejected_lines},
      }}}};
  std::vector<std::string> caveats = DescribeDoubts(manifest.SumDoubts());
  if (const auto nodes = NodesWithoutJobs(archive); !nodes.empty()) caveats.push_back(DescribeNodesWithoutJobs(nodes));
  for (std::string& caveat : caveats) section.blocks.emplace_back(Warning(std::move(caveat)));
  return section;
}

std::vector<DaySpan> GapsBetween(const std::vector<DaySpan>& days) {
  return days.empty() ? days : DaysWithout(days, {days.front().first, days.back().last});
}

Table Inputs(const std::vector<LedgerEntry>& ledger, Zone zone) {
  Table table{.headings = {{"input", "Input", Unit::kCode, Ideal::kNone, 2},
                           {"path", "Path"},
                           {"format", "Format"},
                           {"size_bytes", "Size", Unit::kBytes, Ideal::kNone, 3},
                           {"records", "Records", Unit::kCount},
                           {"rejected_lines", "Set aside", Unit::kCount},
                           {"ingested", "Ingested", Unit::kStamp, Ideal::kNone, 1},
                           {"options", "Options", Unit::kText, Ideal::kNone, 4}}};
  for (const LedgerEntry& entry : ledger) {
    table.rows.push_back({entry.id, entry.path, entry.format, entry.path == "-" ? Cell() : Cell(entry.size),
                          entry.records, entry.rejected_lines, zone.ToWall(entry.ingested_at),
                          ToCell(std::string_view(entry.options))});
  }
  return table;
}

Table Rejections(const std::vector<LedgerEntry>& ledger) {
  Table table{.headings = {{"path", "Path"}, {"line", "Line", Unit::kCode}, {"cause", "Cause"}}};
  for (const LedgerEntry& entry : LatestIngests(ledger)) {
    for (const RejectedLine& rejection : entry.rejections) {
      table.rows.push_back({entry.path, ToCell(Number(rejection.line).IfPositive()), rejection.cause});
    }
  }
  return table;
}

}  // namespace

Document ArchiveInfo(const JobSource& source, std::size_t most_rows) {
  const std::vector<LedgerEntry> ledger = ReadLedger(source.archive());
  const std::vector<DaySpan> days = DaysWithData(source, Filter());
  Document info{.title = "Archive", .sections = {Contents(source.archive(), days, ledger.size())}};
  const auto add = [&](const char* name, const char* title, Table table) {
    const std::size_t hidden = table.rows.size() - std::min(table.rows.size(), most_rows);
    if (table.rows.empty() && most_rows != SIZE_MAX) return;
    table.rows.erase(table.rows.begin(), table.rows.begin() + static_cast<std::ptrdiff_t>(hidden));
    Section& section = info.sections.emplace_back(Section{name, title, {std::move(table)}});
    if (hidden == 0) return;
    section.blocks.emplace_back(Note(fmt::format("{} earlier rows are left out; --all shows them.", hidden)));
  };
  add("days_without_data", "Days without data", TableOfDays(GapsBetween(days)));
  add("inputs", "Inputs", Inputs(ledger, source.zone()));
  add("rejected_lines", "Lines set aside", Rejections(ledger));
  return info;
}

std::string DescribeGrowth(const Archive& archive, std::int64_t jobs_before) {
  const std::int64_t jobs = archive.manifest().CountJobs();
  return fmt::format("{} holds {} ({} new).", archive.file().string(), Plural(jobs, "job"),
                     FormatCount(std::max<std::int64_t>(jobs - jobs_before, 0)));
}

std::vector<std::string> DescribeDoubts(const Doubts& doubts) {
  std::vector<std::string> caveats;
  const auto add = [&](std::int64_t count, std::string_view noun, std::string_view what) {
    if (count > 0) caveats.push_back(fmt::format("{} {}", Plural(count, noun), what));
  };
  add(doubts.ambiguous_records, "ambiguous record",
      "could belong to several jobs of one id, and counted for none: ingest with --cluster, or with Submit and Cluster "
      "columns");
  add(doubts.shifted_runs, "record",
      "differed from another only by a time zone's offset, and counted as the same run: --timezone says where an input "
      "was written");
  add(doubts.waiting_steps, "step", "had no record of the job above, and will count once that is ingested");
  add(doubts.runs_without_first_steps, "run",
      "lacked the first steps, so the usage is too low: sacct leaves out steps that ended before -S; ingest the time "
      "before too");
  add(doubts.records_of_either_hour, "record",
      "could be of either pass through the hour that clocks repeat, so hours or usage may be wrong: export that night "
      "with SLURM_TIME_FORMAT=%s");
  return caveats;
}

std::string DescribeNodesWithoutJobs(std::span<const std::string> nodes) {
  constexpr std::size_t kMostNodesNamed = 5;
  return fmt::format(
      "no job ran on {} with metrics ({}{}): if jobs should have, compare the names with `effarchive jobs --columns "
      "cluster,node_list`",
      Plural(std::ssize(nodes), "node"), fmt::join(nodes.first(std::min(kMostNodesNamed, nodes.size())), ", "),
      nodes.size() > kMostNodesNamed ? ", ..." : "");
}

}  // namespace effarchive
