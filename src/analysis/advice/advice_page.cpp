#include "analysis/advice/advice_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/advice/wording.h"
#include "base/quantity.h"
#include "model/sum.h"

namespace effarchive {
namespace {

// Its title; what is wrong and what to change; its lines to paste; and what else to know.
Row TextsOf(const WorkloadAdvice& advice) {
  const auto part = [&](std::size_t i, std::string_view before, std::string_view after) {
    return IsKnown(advice.key[i]) ? fmt::format("{}{}{}", before, TextOf(advice.key[i]), after) : "";
  };
  const std::string title =
      fmt::format("{}{}{} ({})", part(0, "", ": "), IsKnown(advice.key[3]) ? TextOf(advice.key[3]) : "---",
                  part(2, " on ", ""), Plural(advice.jobs, "job"));
  if (!advice.AsksForChange())
    return {title, advice.Exists() ? "Its request can stay as it is." : "", "", NoteOnAdvice(advice)};
  const auto [changes, deletions, lines] = DescribeEdit(advice);
  const std::string habits =
      advice.habits.any() ? fmt::format("What its runs show: {}.", SummariesOf(advice.habits)) : "";
  if (lines.empty()) return {title, JoinSentences({habits, changes, NoteOnAdvice(advice)}), "", ""};
  const Request &from = advice.present.request, &to = advice.sized.request;
  const bool is_lower = !to.HasShapeOf(from) || to.mem_bytes < from.mem_bytes || to.time_limit_s < from.time_limit_s;
  return {title, JoinSentences({habits, changes, deletions}), lines,
          JoinSentences({NoteOnAdvice(advice), is_lower ? DescribeBackTest(advice.back_test) : ""})};
}

Section SectionOf(const Row& texts) {
  const std::string title(TextOf(texts[0]));
  Section section{title, title};
  for (std::size_t i = 1; const auto tone : {Paragraph::Tone::kPlain, Paragraph::Tone::kCode, Paragraph::Tone::kNote}) {
    if (const std::string_view text = TextOf(texts[i++]); !text.empty())
      section.blocks.emplace_back(Paragraph{std::string(text), tone});
  }
  return section;
}

class AdviceSummary {
 public:
  void Add(const WorkloadAdvice& one) {
    const std::lock_guard lock(mutex_);
    ++workloads_;
    advised_ += one.Exists() || one.present.acceptance;
    changed_ += one.AsksForChange();
    if (!one.ChangesRequest()) return;
    freed_ms_ += MillisecondsIn(one.savings.freed_hours.value_or(0));
    freed_gpu_ms_ += MillisecondsIn(one.savings.freed_gpu_hours.value_or(0));
    freed_gib_ms_ += MillisecondsIn(one.savings.freed_gib_hours.value_or(0));
    test_.runs += one.back_test.runs;
    test_.killed += one.back_test.killed;
  }

  std::size_t changed() const { return static_cast<std::size_t>(changed_); }
  std::int64_t workloads() const { return workloads_; }
  std::string InWords() const {
    return JoinSentences({fmt::format("{}: {} to change, {} right as they are, {} with too few runs to advise.",
                                      Plural(workloads_, "workload"), FormatCount(changed_),
                                      FormatCount(advised_ - changed_), FormatCount(workloads_ - advised_)),
                          changed_ > 1 ? DescribeSavings({.freed_hours = freed_ms_.Hours(),
                                                          .freed_gib_hours = freed_gib_ms_.Hours(),
                                                          .freed_gpu_hours = freed_gpu_ms_.Hours()})
                                       : "",
                          changed_ > 1 ? DescribeBackTest(test_) : ""});
  }

 private:
  std::mutex mutex_;
  std::int64_t workloads_ = 0, advised_ = 0, changed_ = 0;
  Sum freed_ms_, freed_gib_ms_, freed_gpu_ms_;
  Replay test_;
};

struct AdviceColumn {
  Heading heading;
  Cell (*read)(const WorkloadAdvice& one, const ScriptEdit& edit);
};

Cell IfMeasured(bool is_measured, Number value) { return is_measured ? ToCell(value) : Cell(); }
Cell Joined(const auto& texts) { return ToCell(fmt::to_string(fmt::join(texts, ";"))); }

// Scripts count on their order.
const std::vector<AdviceColumn>& AdviceColumns() {
  using enum Unit;
  // clang-format off
  static const std::vector<AdviceColumn> columns{
      {{"user", "User"}, [](auto& one, auto&) { return one.key[0]; }},
      {{"workload", "Workload"}, [](auto& one, auto&) { return one.key[1]; }},
      {{"partition", "Partition"}, [](auto& one, auto&) { return one.key[2]; }},
      {{"jobs", "Jobs", kCount}, [](auto& one, auto&) { return Cell(one.jobs); }},
      {{"cpus", "CPUs", kCount}, [](auto& one, auto&) { return IfMeasured(one.sized.has_cpus, one.sized.request.cpus); }},
      {{"mem_bytes", "Memory", kBytes},
       [](auto& one, auto&) { return IfMeasured(one.sized.has_memory, one.sized.request.mem_bytes); }},
      {{"time_limit_s", "Time limit", kSeconds},
       [](auto& one, auto&) { return IfMeasured(one.sized.has_time, one.sized.request.time_limit_s); }},
      {{"nodes", "Nodes now", kCount}, [](auto& one, auto&) { return ToCell(one.present.request.nodes); }},
      {{"current_cpus", "CPUs now", kCount}, [](auto& one, auto&) { return ToCell(one.present.request.cpus); }},
      {{"current_mem_bytes", "Memory now", kBytes}, [](auto& one, auto&) { return ToCell(one.present.request.mem_bytes); }},
      {{"current_time_limit_s", "Time limit now", kSeconds},
       [](auto& one, auto&) { return ToCell(one.present.request.time_limit_s); }},
      {{"runs", "Runs learnt from", kCount}, [](auto& one, auto&) { return Cell(one.runs); }},
      {{"freed_core_hours", "Freed own core-h", kHours}, [](auto& one, auto&) { return ToCell(one.savings.freed_core_hours); }},
      {{"freed_mem_gib_hours", "Freed GiB-h", kHours}, [](auto& one, auto&) { return ToCell(one.savings.freed_gib_hours); }},
      {{"tested_runs", "Runs tested", kCount}, [](auto& one, auto&) { return Cell(one.back_test.runs); }},
      {{"killed_percent", "Killed", kPercent},
       [](auto& one, auto&) { return ToCell(Percent(one.back_test.killed, one.back_test.runs)); }},
      {{"directives", "Lines to add"}, [](auto&, auto& edit) { return Joined(edit.lines); }},
      {{"note", "Note"}, [](auto& one, auto&) { return ToCell(NoteOnAdvice(one)); }},
      {{"replaces", "Options to delete"}, [](auto&, auto& edit) { return Joined(edit.replaced); }},
      {{"findings", "Habits"}, [](auto& one, auto&) { return ToCell(IdsOf(one.habits)); }},
      {{"advised_nodes", "Nodes", kCount}, [](auto& one, auto&) { return IfMeasured(one.Exists(), one.sized.request.nodes); }},
      {{"tasks", "Tasks", kCount}, [](auto& one, auto&) { return IfMeasured(one.Exists(), one.sized.request.tasks); }},
      {{"gpus", "GPUs", kCount}, [](auto& one, auto&) { return IfMeasured(one.Exists(), one.sized.request.gpus); }},
      {{"current_gpus", "GPUs now", kCount}, [](auto& one, auto&) { return ToCell(one.present.request.gpus); }},
      {{"better_partition", "Better partition"},
       [](auto& one, auto&) { return one.better.partition ? ToCell(one.better.partition->name) : Cell(); }},
      {{"freed_hours", "Freed core-h", kHours}, [](auto& one, auto&) { return ToCell(one.savings.freed_hours); }},
      {{"freed_gpu_hours", "Freed GPU-h", kHours}, [](auto& one, auto&) { return ToCell(one.savings.freed_gpu_hours); }},
      {{"stage", "Stage"}, [](auto& one, auto&) { return one.key[3]; }},
  };
  // clang-format on
  return columns;
}

Row RowOf(const WorkloadAdvice& one) {
  const ScriptEdit edit = one.Edit();
  Row row;
  for (const AdviceColumn& column : AdviceColumns()) row.push_back(column.read(one, edit));
  return row;
}

}  // namespace

bool WriteAdviceTable(const AdviceRequest& request, std::size_t top, TableSink& sink) {
  std::vector<Heading> headings;
  for (const AdviceColumn& column : AdviceColumns()) headings.push_back(column.heading);
  SortedRows rows(top, request.source.work_memory());
  const bool has_any = Advise(
      request, [&](const WorkloadAdvice& one, const SortKey& order) { rows.Add(order, [&] { return RowOf(one); }); });
  sink.Begin("Advice", headings);
  rows.Drain([&](const Row& row) { sink.Add(row); });
  sink.End({});
  return has_any;
}

bool MakeAdvicePage(const AdviceRequest& request, std::size_t top, Document& page) {
  SortedRows rows(top, request.source.work_memory());
  AdviceSummary summary;
  const bool has_any = Advise(request, [&](const WorkloadAdvice& one, const SortKey& order) {
    summary.Add(one);
    rows.Add(order, [&] { return TextsOf(one); });
  });
  page = {.title = "Advice", .subtitle = summary.InWords()};
  // Someone who asks about a few workloads wants to hear of each.
  constexpr std::int64_t kFewWorkloads = 3;
  rows.Drain([&](const Row& row) {
    if (page.sections.size() < summary.changed() || summary.workloads() <= kFewWorkloads)
      page.sections.push_back(SectionOf(row));
  });
  if (const std::size_t changed = summary.changed(); changed > top) {
    const std::string rest = Plural(static_cast<std::int64_t>(changed - top), "more workload");
    page.sections.push_back(
        {"rest", "", {Paragraph{rest + " to change; --top N or --format csv shows them.", Paragraph::Tone::kNote}}});
  }
  return has_any;
}

}  // namespace effarchive
