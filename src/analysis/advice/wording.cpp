#include "analysis/advice/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/quantity.h"
#include "result/readable.h"

namespace effarchive {
namespace {

using Sentences = std::vector<std::string>;

std::string DescribeChanges(const Request& from, const Request& to) {
  Sentences changes;
  const auto add = [&](std::string_view what, Unit unit, Number current, Number advised) {
    if (!advised || advised == current) return;
    const auto readable = [&](Number value) { return ReadableNumber(unit, OrNan(value)); };
    changes.push_back(
        fmt::format("{} {}to {}", what, current ? "from " + readable(current) + " " : "", readable(advised)));
  };
  add("nodes", Unit::kCount, from.nodes, to.nodes);
  if (from.tasks) add("tasks", Unit::kCount, from.tasks, to.tasks);
  add("GPUs", Unit::kCount, from.gpus, to.gpus);
  add("CPUs", Unit::kCount, from.cpus, to.cpus);
  if (to.is_memory_per_cpu) {
    add("memory for each CPU", Unit::kBytes, from.mem_bytes / from.cpus, to.mem_bytes / to.cpus);
  } else {
    add(from.nodes > 1 ? "memory on each node" : "memory", Unit::kBytes, from.mem_bytes / from.nodes,
        to.mem_bytes / to.nodes);
  }
  add("the time limit", Unit::kSeconds, from.time_limit_s, to.time_limit_s);
  return changes.empty() ? "" : fmt::format("Change {}.", ListInWords(changes));
}

void TellOfKills(const WorkloadAdvice& advice, Sentences& notes) {
  const auto tell = [&](std::int64_t kills, std::string_view what, bool is_lowered) {
    if (kills == 0) return;
    notes.push_back(fmt::format("{} of {} {}{}.", kills, Plural(advice.runs, "run"), what,
                                is_lowered ? "; the lower limit is not meant for such a run" : ""));
  };
  tell(advice.out_of_memory, "reached the memory limit",
       advice.sized.request.mem_bytes / advice.sized.request.nodes <
           advice.present.request.mem_bytes / advice.present.request.nodes);
  tell(advice.timeouts, "ran out of time", advice.sized.request.time_limit_s < advice.present.request.time_limit_s);
}

void TellOfPartitions(const WorkloadAdvice& advice, Sentences& notes) {
  using enum BetterPartition::Reason;
  const PartitionProfile &own = *advice.present.partition, *other = advice.better.partition;
  const Request &to = advice.sized.request, &wanted = advice.sized.wanted;
  if (advice.better.reason == kTooLarge) {
    const bool lacks_time = to.time_limit_s != wanted.time_limit_s;
    notes.push_back(fmt::format("It may need {}, which is more than {} gives. {}",
                                lacks_time ? FormatDuration(*wanted.time_limit_s)
                                           : FormatBytes(OrNan(wanted.mem_bytes / wanted.nodes)) + " on a node",
                                own.name,
                                other        ? fmt::format("The partition {} has room for that.", other->name)
                                : lacks_time ? "Write checkpoints, or split the work."
                                             : "Split the work, or spread it over more nodes."));
  }
  if (advice.better.reason == kNeedsNoGpu && !other) notes.emplace_back("Submit it to a partition without GPUs.");
  if (advice.better.reason == kPartOfWholeNode && other)
    notes.push_back(fmt::format("Jobs in {} have whole nodes, so submit it to {} if you may.", own.name, other->name));
  if (advice.better.reason == kOrdinaryMemory && other)
    notes.push_back(fmt::format("It then fits the ordinary nodes of {}, so submit it there if you may.", other->name));

  const auto is_untried = [&](Number NodeLimits::*limit, Number advised) {
    return !(own.limits.*limit) && own.most_seen.*limit && advised > own.most_seen.*limit;
  };
  if (is_untried(&NodeLimits::mem_bytes, to.mem_bytes / to.nodes) ||
      is_untried(&NodeLimits::time_limit_s, to.time_limit_s))
    notes.emplace_back("No job has had so high a limit in this partition, so check that it is allowed.");
}

// Accounting does not show how the script is written.
void TellOfForms(const WorkloadAdvice& advice, Sentences& notes) {
  const Request &from = advice.present.request, &to = advice.sized.request;
  if (const std::string_view reminder = advice.Edit().reminder; !reminder.empty()) notes.emplace_back(reminder);
  if (!Describe(advice.present.scheduler).has_steps) return;
  if (to.tasks < from.tasks)
    notes.push_back(fmt::format("Check that the program can run on {}.", Plural(*to.tasks, "task")));
  if (!from.tasks && !from.gpus && to.cpus < from.cpus && OrNan(to.cpus) > advice.present.worth.threads_per_core)
    notes.push_back(
        fmt::format("If it starts ranks with mpirun, make that --ntasks={} and --cpus-per-task=1.", *to.cpus));
  const bool sets_memory = to.mem_bytes && (to.mem_bytes != from.mem_bytes || !to.HasShapeOf(from));
  if (sets_memory && to.cpus > 1 && !to.is_memory_per_cpu && !advice.present.is_memory_form_known) {
    notes.push_back(fmt::format("If it has --mem-per-cpu, you can keep that form, as --mem-per-cpu={}.",
                                FormatWholeUnits(*(to.mem_bytes / to.cpus), "G", "M")));
  }
  if (from.tasks && (to.cpus < from.cpus || to.mem_bytes < from.mem_bytes))
    notes.emplace_back("Any sizes on its srun lines have to fit these.");
}

void TellOfUncured(const WorkloadAdvice& advice, Sentences& notes) {
  const RuleSet uncured = advice.Uncured();
  for (std::size_t i = 0; i < FindingRules().size(); ++i) {
    const FindingRule& rule = FindingRules()[i];
    if (!uncured[i]) continue;
    if (rule.cured_by == Cure::kProgram) {
      notes.emplace_back(rule.cure);
    } else if (const Number tasks = advice.present.request.tasks; tasks && !advice.present.has_idle_tasks) {
      notes.push_back(fmt::format(
          "Its {} tasks are idle for much of the time. Look for what they wait for, or time a run with fewer.",
          *tasks));
    } else {
      notes.emplace_back(
          "No request with fewer cores would both fit all its runs and free much, so look for what the cores wait "
          "for.");
    }
  }
}

}  // namespace

std::string JoinSentences(const Sentences& sentences) {
  std::string text;
  for (const std::string& sentence : sentences)
    text.append(text.empty() || sentence.empty() ? "" : " ").append(sentence);
  return text;
}

std::string SummariesOf(RuleSet rules) {
  std::vector<std::string_view> summaries;
  for (std::size_t i = 0; i < FindingRules().size(); ++i) {
    if (rules[i]) summaries.push_back(FindingRules()[i].summary);
  }
  return fmt::to_string(fmt::join(summaries, "; "));
}

std::string DescribeSavings(const Replay& savings) {
  Sentences freed;
  for (const auto& [hours, unit] : {std::pair(savings.freed_hours, "core-hours"),
                                    {savings.freed_gpu_hours, "GPU-hours"},
                                    {savings.freed_gib_hours, "GiB-hours of memory"}}) {
    if (hours >= 0.05) freed.push_back(fmt::format("{} {}", ReadableNumber(Unit::kHours, hours.value_or(0)), unit));
  }
  return freed.empty()
             ? ""
             : fmt::format("Over {}, that would have freed {}.",
                           savings.runs > 0 ? Plural(savings.runs, "past run") : "their past runs", ListInWords(freed));
}

std::string DescribeBackTest(const Replay& test) {
  if (test.runs == 0) return "";
  return fmt::format("As a test, advice from the earlier runs was tried on {}: it would have killed {}.",
                     Plural(test.runs, "later run"), test.killed == 0 ? "none" : FormatCount(test.killed));
}

std::string NoteOnAdvice(const WorkloadAdvice& advice) {
  constexpr std::int64_t kRunsForConfidence = 10;
  if (const Acceptance* accepted = advice.present.acceptance) return DescribeAcceptance(*accepted);
  if (!advice.Exists()) {
    const std::string unused =
        fmt::format("{} showed no use at all: see `effarchive findings`.", Plural(advice.jobs_without_use, "job"));
    return JoinSentences({advice.runs >= advice.least_runs
                              ? "Its runs do not show enough of what they asked for and used to advise."
                              : fmt::format("Too few runs to advise: it takes {}, and {} of {} completed or reached a "
                                            "limit with the latest CPUs and nodes.",
                                            advice.least_runs, advice.runs, advice.jobs),
                          advice.jobs_without_use > 0 ? unused : ""});
  }
  const Request &from = advice.present.request, &to = advice.sized.request;
  Sentences notes;
  TellOfUncured(advice, notes);
  if (advice.is_in_doubt) {
    notes.push_back(fmt::format(
        "Accounting sees work on at most one of its {} nodes. If it reaches the others over ssh, all is well; if "
        "not, ask for one.",
        *from.nodes));
  }
  if (!advice.key.empty() && !IsKnown(advice.key[1]))
    notes.emplace_back("These jobs have no names, so they may be of different scripts.");
  TellOfKills(advice, notes);
  TellOfPartitions(advice, notes);
  TellOfForms(advice, notes);
  if (advice.ChangesRequest() && advice.runs < kRunsForConfidence)
    notes.push_back(fmt::format("This rests on only {}, too few to be sure.", Plural(advice.runs, "run")));
  if (advice.has_short_runs && to.mem_bytes < from.mem_bytes)
    notes.emplace_back("Runs of under a minute are sampled so seldom that a peak of memory may have been missed.");
  if (!advice.present.are_nodes_known) notes.emplace_back("The inputs do not say how many nodes it had.");
  if (!advice.sized.has_memory && advice.present.are_nodes_known)
    notes.emplace_back("Too few completed runs have a measured peak of memory.");
  return JoinSentences(notes);
}

EditInWords DescribeEdit(const WorkloadAdvice& advice) {
  const ScriptEdit edit = advice.Edit();
  const bool is_task = advice.present.scheduler == Scheduler::kWorkflow && advice.ChangesRequest();
  if (is_task)
    return {DescribeChanges(advice.present.request, advice.sized.request) +
            " --format nextflow or --format snakemake writes that down."};
  if (edit.lines.empty()) return {};
  return {
      JoinSentences({DescribeChanges(advice.present.request, advice.sized.request), DescribeSavings(advice.savings)}),
      fmt::format("In the script, delete any line that sets {}, also in a short form. Then add:",
                  Alternatives(std::vector<std::string_view>(edit.replaced.begin(), edit.replaced.end()))),
      fmt::to_string(fmt::join(edit.lines, "\n"))};
}

}  // namespace effarchive
