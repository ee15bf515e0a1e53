#include "analysis/review/job_sample.h"

#include <algorithm>

#include "query/scan/data_days.h"

namespace effarchive {
namespace {

// The first is what they are ordered by.
const std::vector<const JobColumn*>& SampledColumns() {
  static const std::vector<const JobColumn*> columns = FindJobColumns(
      "wasted_hours,job_id,account,user,name,cluster,partition,state,start,elapsed_s,time_limit_s,nodes,cpus,gpus,"
      "mem_alloc_bytes,core_hours,held_hours,cpu_eff,mem_eff,gpu_eff");
  return columns;
}

// Ties go by the other cells, so that the choice does not depend on which thread met a job first.
bool IsWorseJob(const Row& a, const Row& b) { return a.front() != b.front() ? a.front() > b.front() : a < b; }

void KeepWorstJobs(std::vector<Row>& rows) {
  std::ranges::sort(rows, IsWorseJob);
  rows.resize(std::min(rows.size(), JobSample::kWorstJobsKept));
}

Table SampledTable(std::vector<Row> rows) {
  std::ranges::sort(rows, IsWorseJob);
  Table table{.rows = std::move(rows)};
  for (const JobColumn* column : SampledColumns()) table.headings.push_back(column->heading);
  return table;
}

std::size_t TenthOf(double percent) { return static_cast<std::size_t>(std::clamp(percent / 10 + 1e-10, 0.0, 9.0)); }

}  // namespace

JobSample::JobSample(Window period, CellReader cells) : cells_(std::move(cells)) {
  constexpr std::int64_t kMostSteps = 62, kWeek = 7;
  const DaySpan days = DaysOf(period, cells_.zone);
  const std::int64_t step = days.days() <= kMostSteps ? 1 : kWeek * (days.days() / (kWeek * kMostSteps) + 1);
  for (std::int64_t day = days.first; day <= days.last; day += step * kDay) {
    steps_.push_back({period.Within({cells_.zone.ToEpoch(day), cells_.zone.ToEpoch(day + step * kDay)})});
  }
}

void JobSample::Add(const Job& job, const Share& share) {
  const Window span = SpanOf(job).value_or(Window{0, 0});
  auto step = std::ranges::partition_point(steps_, [&](const Step& one) { return one.window.until <= span.since; });
  for (; step != steps_.end() && step->window.since < span.until; ++step) {
    Totals totals;
    if (const std::optional<Share> part = ShareIn(job, step->window)) totals.Add(job, *part, CoreUse::kMeasures);
    step->use += CoreUse::Of(totals);
  }
  const Real cpu = CpuEfficiency(job);
  const Real memory = MemoryEfficiency(job);
  if (cpu && memory) map_.at(TenthOf(*memory)).at(TenthOf(*cpu)) += share.core_ms;
  if (job.is_stuck == 1) stuck_.push_back(ReadRow(job));
  KeepIfWorst(job);
}

void JobSample::KeepIfWorst(const Job& job) {
  // Less than this is not worth anyone's look.
  if (accounting::JudgedMs(job.explained_parts, job, WholeOf(job)) < 1000 * kHour) return;
  std::vector<Row>& rows = worst_[{job.account.hash(), job.user.hash()}];
  if (rows.size() == kWorstJobsKept && SampledColumns().front()->read(job) < rows.back().front()) return;
  rows.push_back(ReadRow(job));
  KeepWorstJobs(rows);
}

Row JobSample::ReadRow(const Job& job) {
  Row row;
  row.reserve(SampledColumns().size());
  for (const JobColumn* column : SampledColumns()) row.push_back(cells_.Read(*column, job));
  return row;
}

JobSample& JobSample::operator+=(const JobSample& other) {
  for (std::size_t i = 0; i < steps_.size(); ++i) steps_[i].use += other.steps_[i].use;
  for (std::size_t memory = 0; memory < kTenths; ++memory) {
    for (std::size_t cpu = 0; cpu < kTenths; ++cpu) map_.at(memory).at(cpu) += other.CoreMsAt(memory, cpu);
  }
  for (const auto& [user, others] : other.worst_) {
    std::vector<Row>& rows = worst_[user];
    rows.insert(rows.end(), others.begin(), others.end());
    KeepWorstJobs(rows);
  }
  stuck_.insert(stuck_.end(), other.stuck_.begin(), other.stuck_.end());
  return *this;
}

FieldSet JobSample::Fields() {
  FieldSet fields = FieldsOf(CoreUse::kMeasures) | WindowFields() | &Job::is_stuck | &Job::explained_parts;
  for (const JobColumn* column : SampledColumns()) fields |= column->needs;
  return fields;
}

Table JobSample::WorstJobs(std::size_t each) const {
  std::vector<Row> chosen;
  for (const auto& [user, rows] : worst_)
    chosen.insert(chosen.end(), rows.begin(), rows.begin() + std::min(each, rows.size()));
  return SampledTable(std::move(chosen));
}

Table JobSample::StuckJobs() const { return SampledTable(stuck_); }

Chart UseChart(Chart::Kind kind, std::string title, Heading label) {
  return {.kind = kind,
          .data = {std::move(title),
                   {std::move(label),
                    {"used", "Used", Unit::kHours},
                    {"idle", "Idle", Unit::kHours},
                    {"unmeasured", "Unmeasured", Unit::kHours}}},
          .value_title = "Core-hours",
          .hues = {Hue::kUsed, Hue::kWasted, Hue::kUnmeasured},
          .is_illustration = true};
}

void AddUse(Chart& chart, Cell label, const CoreUse& use) {
  const Real held = use.held_ms.Hours(), idle = use.idle_ms.Hours();
  const double measured = use.measured_ms.Hours().value_or(0);
  chart.data.rows.push_back({std::move(label), held && idle ? std::max(0.0, measured - *idle) : Cell(), ToCell(idle),
                             held ? std::max(0.0, *held - measured) : Cell()});
}

}  // namespace effarchive
