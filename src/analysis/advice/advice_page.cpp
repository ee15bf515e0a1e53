#include "analysis/advice/advice_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/quantity.h"
#include "model/sum.h"
#include "result/readable.h"

namespace effarchive {
namespace {

// The lines of a script that turn the request of `latest` into `request`.
std::string Directives(const SizedRequest& request, const PastRun& latest) {
  const JobShape& shape = latest.shape;
  const PresentRequest present{shape.nodes.IfPositive().Or(1), shape.cpus, shape.gpus, latest.mem_alloc_bytes,
                               latest.has_ranks};
  return fmt::to_string(fmt::join(Describe(shape.scheduler).directives(request, present), "\n"));
}

constexpr std::int64_t kRunsForConfidence = 10;

std::string NoteOnAdvice(const WorkloadAdvice& advice) {
  if (!advice.Exists()) {
    return fmt::format("Too few runs to advise: {} of {} completed or reached a limit with the latest CPUs and nodes.",
                       advice.runs, advice.jobs);
  }
  std::vector<std::string> caveats;
  if (advice.runs < kRunsForConfidence) {
    caveats.push_back(fmt::format("Only {}, too few to be sure.", Plural(advice.runs, "run")));
  }
  const auto tell_kills = [&](std::int64_t kills, std::string_view limit, Number advised, Number current) {
    if (kills == 0) return;
    const bool is_lowered = advised && advised < current;
    caveats.push_back(fmt::format("{} of {} runs ran out of {}{}.", kills, advice.runs, limit,
                                  is_lowered ? "; the lower limit is not meant for such a run" : ""));
  };
  tell_kills(advice.out_of_memory, "memory", advice.request.mem_bytes, advice.latest.mem_alloc_bytes);
  tell_kills(advice.timeouts, "time", advice.request.time_limit_s, advice.latest.time_limit_s);
  const auto rises = [](Number advised, Number current) { return current && advised > current; };
  if (rises(advice.request.mem_bytes, advice.latest.mem_alloc_bytes) ||
      rises(advice.request.time_limit_s, advice.latest.time_limit_s)) {
    caveats.emplace_back("Check that the partition allows the higher limit.");
  }
  if (!advice.request.mem_bytes) caveats.emplace_back("Too few runs have a measured peak of memory.");
  return fmt::to_string(fmt::join(caveats, " "));
}

std::string DescribeChanges(const WorkloadAdvice& advice) {
  std::vector<std::string> changes;
  const auto add = [&](std::string_view what, Unit unit, Number current, Number advised) {
    if (!advised || advised == current) return;
    const auto readable = [&](Number value) { return ReadableNumber(unit, static_cast<double>(*value)); };
    changes.push_back(
        fmt::format("{} {}to {}", what, current ? "from " + readable(current) + " " : "", readable(advised)));
  };
  add("CPUs", Unit::kCount, advice.latest.shape.cpus, advice.request.cpus);
  add("memory", Unit::kBytes, advice.latest.mem_alloc_bytes, advice.request.mem_bytes);
  add("time", Unit::kSeconds, advice.latest.time_limit_s, advice.request.time_limit_s);
  return fmt::format("Change {}.", fmt::join(changes, ", "));
}

// " It would have freed 120 core-hours and 900 GiB-hours."
std::string DescribeSavings(const Replay& savings) {
  std::vector<std::string> freed, taken;
  for (const auto& [hours, unit] : {std::pair(savings.freed_core_hours.value_or(0), "core-hours"),
                                    std::pair(savings.freed_gib_hours.value_or(0), "GiB-hours")}) {
    if (std::abs(hours) < 0.05) continue;
    (hours > 0 ? freed : taken).push_back(fmt::format("{} {}", ReadableNumber(Unit::kHours, std::abs(hours)), unit));
  }
  std::string words;
  if (!freed.empty()) words += fmt::format(" It would have freed {}.", fmt::join(freed, " and "));
  if (!taken.empty()) words += fmt::format(" It would have held a further {}.", fmt::join(taken, " and "));
  return words;
}

std::string DescribeBackTest(const Replay& test) {
  if (test.runs == 0) return "Too few runs for a back-test.";
  return fmt::format("Back-test: advice from earlier runs would have killed {} of {} ({}).", FormatCount(test.killed),
                     Plural(test.runs, "later run"),
                     ReadableNumber(Unit::kPercent, Percent(test.killed, test.runs).value_or(0)));
}

// Its title, its words and its lines to paste.
Row TextsOf(const WorkloadAdvice& advice) {
  const auto part = [&](std::size_t i) { return IsKnown(advice.key[i]) ? TextOf(advice.key[i]) : "---"; };
  const std::string title = fmt::format("{}: {} on {} ({})", part(0), part(1), part(2), Plural(advice.jobs, "job"));
  std::string words =
      DescribeChanges(advice) + DescribeSavings(advice.savings) + "\n" + DescribeBackTest(advice.back_test);
  if (const std::string caveats = NoteOnAdvice(advice); !caveats.empty()) words += " " + caveats;
  return {title, words, Directives(advice.request, advice.latest)};
}

class AdviceSummary {
 public:
  void Add(const WorkloadAdvice& one) {
    const std::lock_guard lock(mutex_);
    ++workloads_;
    advised_ += one.Exists();
    changed_ += one.ChangesRequest();
    freed_core_ms_ += MillisecondsIn(one.savings.freed_core_hours.value_or(0));
    freed_gib_ms_ += MillisecondsIn(one.savings.freed_gib_hours.value_or(0));
    test_.runs += one.back_test.runs;
    test_.killed += one.back_test.killed;
  }

  std::size_t changed() const { return static_cast<std::size_t>(changed_); }
  std::string InWords() const {
    return fmt::format(
        "{}: {} to change, {} right as they are, {} with too few runs to advise.{}\n{}", Plural(workloads_, "workload"),
        FormatCount(changed_), FormatCount(advised_ - changed_), FormatCount(workloads_ - advised_),
        DescribeSavings({.freed_core_hours = freed_core_ms_.Hours(), .freed_gib_hours = freed_gib_ms_.Hours()}),
        DescribeBackTest(test_));
  }

 private:
  std::mutex mutex_;
  std::int64_t workloads_ = 0, advised_ = 0, changed_ = 0;
  Sum freed_core_ms_, freed_gib_ms_;
  Replay test_;
};

Row RowOf(const WorkloadAdvice& one) {
  std::string directives = Directives(one.request, one.latest);
  std::ranges::replace(directives, '\n', ';');
  Row row = one.key;
  row.insert(
      row.end(),
      {one.jobs, ToCell(one.request.cpus), ToCell(one.request.mem_bytes), ToCell(one.request.time_limit_s),
       ToCell(one.latest.shape.nodes), ToCell(one.latest.shape.cpus), ToCell(one.latest.mem_alloc_bytes),
       ToCell(one.latest.time_limit_s), one.runs, ToCell(one.savings.freed_core_hours),
       ToCell(one.savings.freed_gib_hours), one.back_test.runs,
       ToCell(Percent(one.back_test.killed, one.back_test.runs)), ToCell(directives), ToCell(NoteOnAdvice(one))});
  return row;
}

}  // namespace

bool WriteAdviceTable(const AdviceRequest& request, std::size_t top, TableSink& sink) {
  using enum Unit;
  const std::vector<Heading> headings{{"user", "User"},
                                      {"workload", "Workload"},
                                      {"partition", "Partition"},
                                      {"jobs", "Jobs", kCount},
                                      {"cpus", "CPUs", kCount},
                                      {"mem_bytes", "Memory", kBytes},
                                      {"time_limit_s", "Time limit", kSeconds},
                                      {"nodes", "Nodes", kCount},
                                      {"current_cpus", "CPUs now", kCount},
                                      {"current_mem_bytes", "Memory now", kBytes},
                                      {"current_time_limit_s", "Time limit now", kSeconds},
                                      {"runs", "Runs learnt from", kCount},
                                      {"freed_core_hours", "Freed core-h", kHours},
                                      {"freed_mem_gib_hours", "Freed GiB-h", kHours},
                                      {"tested_runs", "Runs tested", kCount},
                                      {"killed_percent", "Killed", kPercent},
                                      {"directives", "Directives"},
                                      {"note", "Note"}};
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
    if (one.ChangesRequest()) rows.Add(order, [&] { return TextsOf(one); });
  });
  page = {.title = "Advice", .subtitle = summary.InWords()};
  rows.Drain([&](const Row& row) {
    const std::string title(TextOf(row[0]));
    page.sections.push_back(
        {title,
         title,
         {Paragraph{std::string(TextOf(row[1]))}, Paragraph{std::string(TextOf(row[2])), Paragraph::Tone::kCode}}});
  });
  if (const std::size_t changed = summary.changed(); changed > top) {
    const std::string rest = Plural(static_cast<std::int64_t>(changed - top), "more workload");
    page.sections.push_back(
        {"rest", "", {Paragraph{rest + " to change; --top N or --format csv shows them.", Paragraph::Tone::kNote}}});
  }
  return has_any;
}

}  // namespace effarchive
