#include "analysis/pages/job_page.h"

#include <fmt/format.h>

#include <array>

#include "base/quantity.h"
#include "base/strings.h"
#include "model/columns.h"
#include "model/rules/usage.h"
#include "query/sql/step_columns.h"

namespace effarchive {
namespace {

Cell WallCell(Number stamp, Zone& zone) { return stamp ? Cell(zone.ToWall(*stamp)) : Cell(); }

Heading Droppable(std::string_view job_column, int drop_order) {
  Heading heading = FindJobColumn(job_column).heading;
  heading.drop_order = drop_order;
  return heading;
}

class FactList {
 public:
  FactList(const Job& job, Zone& zone) : job_(job), zone_(zone) {}

  Fact& Add(std::string_view column_name, std::string remark = {}) {
    const JobColumn& column = FindJobColumn(column_name);
    return facts_.facts.emplace_back(Fact{column.heading, ReadCell(column, job_, zone_), std::move(remark)});
  }
  void AddIfKnown(std::string_view column_names) {
    for (const std::string_view name : SplitList(column_names)) {
      if (!IsKnown(Add(name).value)) facts_.facts.pop_back();
    }
  }
  Facts Take() { return std::move(facts_); }

 private:
  const Job& job_;
  Zone& zone_;
  Facts facts_;
};

// A script that waits for its steps adds a little memory, which is no news.
bool HasStepsSideBySide(const Job& job) { return job.mem_need_bytes > job.mem_peak_bytes * 11 / 10; }

Section Overview(const Job& job, Zone& zone) {
  FactList facts(job, zone);
  facts.Add("job_id");
  if (job.id.form != IdForm::kPlain) facts.AddIfKnown("raw_id");
  facts.AddIfKnown("name,cluster,user,group,account,partition,qos");
  facts.Add("state");
  facts.AddIfKnown("exit_code");
  if (job.attempts > 1) facts.Add("attempts");
  facts.AddIfKnown("submit,start,end,wait_s,output");
  return {"job", "", {facts.Take()}};
}

Section Resources(const Job& job, Zone& zone) {
  FactList facts(job, zone);
  facts.AddIfKnown("nodes,node_list");
  facts.Add("cpus", job.nodes > 1 && job.cpus > 0
                        ? fmt::format("{:.4g} per node", *Divide(job.cpus, static_cast<double>(*job.nodes)))
                        : "");
  if (IsGpuJob(job)) facts.AddIfKnown("gpus,gpu_type,gpu_hours");
  const Real per_core = job.cpus > 1 ? Divide(job.mem_alloc_bytes, static_cast<double>(*job.cpus)) : std::nullopt;
  facts.Add("mem_alloc_bytes", per_core ? FormatBytes(*per_core) + " per core" : "");
  facts.AddIfKnown("time_limit_s");
  for (const std::string_view name : {"elapsed_s", "core_hours", "cpu_s", "mem_peak_bytes"}) facts.Add(name);
  if (HasStepsSideBySide(job)) facts.Add("mem_need_bytes", "by steps that ran side by side");
  facts.AddIfKnown("disk_read_bytes,disk_write_bytes,energy_joules");
  return {"resources", "Resources", {facts.Take()}};
}

Section Efficiency(const JobDetail& detail, Zone& zone) {
  const Job& job = detail.job;
  const auto of = [](Number part, Number whole, auto format, std::string_view what = "") {
    return part && whole > 0 ? fmt::format("{} of {}{}", format(*part), format(*whole), what) : "";
  };
  const auto bytes = [](std::int64_t count) { return FormatBytes(static_cast<double>(count)); };
  FactList facts(job, zone);
  facts.Add("cpu_eff", of((job.cpu_ms + 500) / 1000, job.measured_core_s, FormatDuration, " core time")).has_bar = true;
  facts
      .Add("mem_eff",
           of(job.mem_peak_bytes, job.mem_alloc_bytes, bytes, HasStepsSideBySide(job) ? ", in its largest step" : ""))
      .has_bar = true;
  facts.Add("time_eff", of(job.elapsed_s, AllowedSeconds(job), FormatDuration)).has_bar = true;
  if (job.gpus > 0 || job.gpu_eff_milli) facts.Add("gpu_eff").has_bar = true;
  if (job.gpu_mem_eff_milli) facts.Add("gpu_mem_eff").has_bar = true;
  if (job.gpu_peak_milli) facts.Add("gpu_peak", "the highest sample, not an average").has_bar = true;

  Section section{"efficiency", "Efficiency", {facts.Take()}};
  if (std::ranges::any_of(detail.runs, [](const Run* run) { return LacksFirstSteps(*run); })) {
    section.blocks.emplace_back(
        Paragraph{"Its first steps are missing, and their usage with them. Ingest a dump of the time when it started.",
                  Paragraph::Tone::kWarning});
  }
  return section;
}

// Both tables make their first `most` rows on demand.
Table Attempts(const JobDetail& detail, Zone zone, std::int64_t most) {
  Table table{.headings = {{"run", "Run", Unit::kCount},
                           Droppable("state", 0),
                           Droppable("submit", 4),
                           Droppable("start", 0),
                           Droppable("end", 3),
                           Droppable("elapsed_s", 0),
                           Droppable("cpus", 1),
                           Droppable("cpu_s", 0),
                           Droppable("node_list", 2)}};
  table.make_more_rows = [&detail, zone, most](const RowVisitor& visit) mutable {
    const std::vector<RunShare> shares = RunsOf(detail.job);
    for (std::int64_t i = 0; i < most; ++i) {
      const Record& run = *detail.runs[i]->united;
      visit(Row{i + 1, ToCell(StateName(run.state)), WallCell(run.submit, zone), WallCell(run.start, zone),
                WallCell(run.end, zone), ToCell(shares.at(i).elapsed_s), ToCell(run.cpus),
                ToCell(Divide(shares[i].cpu_ms, 1000)), ToCell(run.node_list.view())});
    }
  };
  return table;
}

Table Steps(const JobDetail& detail, Zone zone, std::int64_t most) {
  // Each with the order in which a narrow terminal drops it.
  constexpr auto kShown = std::to_array<std::pair<std::string_view, int>>({{"step", 0},
                                                                           {"name", 3},
                                                                           {"state", 0},
                                                                           {"start", 7},
                                                                           {"elapsed_s", 0},
                                                                           {"tasks", 2},
                                                                           {"cpus", 1},
                                                                           {"cpu_s", 0},
                                                                           {"mem_peak_bytes", 0},
                                                                           {"disk_read_bytes", 4},
                                                                           {"disk_write_bytes", 5},
                                                                           {"node_list", 6}});
  Table table;
  std::vector<const StepColumn*> columns;
  for (const auto& [name, drop_order] : kShown) {
    columns.push_back(&*std::ranges::find(StepColumns(), name,
                                          [](const StepColumn& one) -> std::string_view { return one.heading.name; }));
    table.headings.emplace_back(columns.back()->heading).drop_order = drop_order;
  }
  table.make_more_rows = [&detail, zone, most, columns](const RowVisitor& visit) mutable {
    Row row(columns.size());
    detail.for_each_step(most, [&](const StepOfJob& step) {
      for (std::size_t i = 0; i < columns.size(); ++i) row[i] = ReadCell(*columns[i], step, zone);
      visit(row);
    });
  };
  return table;
}

// For a page that people read: the table with its rows made, and a note if it has not got them all.
void MakeRowsNow(Section& section, std::int64_t all, std::string_view noun) {
  auto& table = std::get<Table>(section.blocks.front());
  std::exchange(table.make_more_rows,
                {})([&](std::span<const Cell> row) { table.rows.emplace_back(row.begin(), row.end()); });
  if (const std::int64_t shown = std::ssize(table.rows); shown < all)
    section.blocks.emplace_back(NoteOfRest(shown, all, noun));
}

}  // namespace

Paragraph NoteOfRest(std::int64_t shown, std::int64_t all, std::string_view noun) {
  return {fmt::format("These are the first {} of {}. --format csv or --format json gives them all.", FormatCount(shown),
                      Plural(all, noun)),
          Paragraph::Tone::kNote};
}

Document JobPage(const JobDetail& detail, Zone zone, Number most_rows) {
  const Job& job = detail.job;
  Document page{.title = "Job " + job.id.ToString(),
                .sections = {Overview(job, zone), Resources(job, zone), Efficiency(detail, zone)}};
  if (const std::int64_t runs = std::ssize(detail.runs); runs > 1) {
    page.sections.push_back({"runs", "Runs", {Attempts(detail, zone, *MinKnown(most_rows, runs))}});
    if (most_rows) MakeRowsNow(page.sections.back(), runs, "run");
  }
  if (const std::int64_t steps = detail.step_count; steps > 0) {
    page.sections.push_back({"steps", "Steps", {Steps(detail, zone, *MinKnown(most_rows, steps))}});
    if (most_rows) MakeRowsNow(page.sections.back(), steps, "step");
  }
  return page;
}

}  // namespace effarchive
