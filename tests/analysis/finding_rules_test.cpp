#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "analysis/analysed_dump.h"
#include "model/node_usage.h"
#include "result/readable.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// An hour on 8 cores with nothing wrong.
Job SoundJob() {
  Job job{.id = {1},
          .state = State::kCompleted,
          .start = 1,
          .elapsed_s = kHour,
          .mem_alloc_bytes = 32 * kGiB,
          .core_s = 8 * kHour,
          .measured_core_s = 8 * kHour,
          .cpu_ms = 7 * kHour * 1000,
          .mem_peak_bytes = 20 * kGiB};
  job.mem_need_bytes = job.mem_peak_bytes;
  job.time_limit_s = 2 * kHour;
  job.nodes = 1;
  job.cpus = 8;
  job.gpus = 0;
  return job;
}

void PeakAt(Job& job, Number bytes) { job.mem_peak_bytes = job.mem_need_bytes = bytes; }

// With so little memory that it blocks no core.
void KeepBusy(Job& job, double cores, std::int64_t cpus = 8) {
  job.mem_alloc_bytes = kGiB;
  PeakAt(job, 600 * kMiB);
  job.cpus = cpus;
  job.core_s = job.measured_core_s = job.elapsed_s * cpus;
  job.cpu_ms = job.elapsed_s * std::llround(cores * 1000);
}

void GiveGpus(Job& job, const std::vector<std::int64_t>& percents) {
  static TextPool texts;
  NodeUsage node{.host = "g1"};
  for (const std::int64_t percent : percents) node.gpus.push_back({"0", percent * kMilli});
  job.gpus = std::ssize(percents);
  job.node_usage = EncodeNodeUsage({&node, 1}, texts);
}

struct RuleCase {
  std::string_view rule;
  void (*to_fire)(Job&);
  std::string_view note;
  // Each is applied after `to_fire`, and must silence the rule.
  std::vector<void (*)(Job&)> excuses;
};

void MakeShort(Job& job) {
  job.cpu_ms = job.cpu_ms * 20 / job.elapsed_s;
  job.elapsed_s = 20;
  job.core_s = job.measured_core_s = job.cpus * 20;
}
void ForgetCpuTime(Job& job) { job.cpu_ms = job.measured_core_s = Number(); }
void ForgetPeak(Job& job) { PeakAt(job, {}); }
void AddOneGpu(Job& job) { job.gpus = 1; }
void NeedTheMemory(Job& job) {
  job.mem_alloc_bytes = 32 * kGiB;
  PeakAt(job, 24 * kGiB);
}
void Fail(Job& job) { job.state = State::kFailed; }

// These need other jobs or other rules, and are tested in findings_test.cpp.
constexpr std::array<std::string_view, 4> kRulesOfPeers{"tiny_tasks", "stragglers", "repeated_failures", "other"};

const std::vector<RuleCase> kRuleCases{
    {"low_cpu",
     [](Job& job) { KeepBusy(job, 4); },
     "(4.0 core-hours): It kept 4.0 of 8 cores busy (50%)",
     {MakeShort, ForgetCpuTime, AddOneGpu, NeedTheMemory, [](Job& job) { KeepBusy(job, 6); },
      [](Job& job) {
        job.nodes = 2; /* One node's worth: the other may have worked unseen. */
      }}},
    {"stalled",
     [](Job& job) { KeepBusy(job, 0.25, 1); },
     "busy 25% of the time",
     {MakeShort, ForgetCpuTime, AddOneGpu, [](Job& job) { KeepBusy(job, 0.25, 2); }}},
    {"serial",
     [](Job& job) { KeepBusy(job, 1); },
     "(7.0 core-hours): It kept 1.0 of 8 cores busy",
     {MakeShort, AddOneGpu, NeedTheMemory, [](Job& job) { KeepBusy(job, 2); }, [](Job& job) { KeepBusy(job, 0.1); }}},
    {"oversubscribed",
     [](Job& job) { KeepBusy(job, 12); },
     "(4.0 core-hours): It had work for 12.0 cores",
     {MakeShort, [](Job& job) { KeepBusy(job, 8.1); }}},
    {"oversubscribed",
     [](Job& job) { job.avg_node_load_milli = 24 * kMilli; },
     "work for 24.0 cores and asked for 8",
     {[](Job& job) { job.avg_node_load_milli = 9 * kMilli; }}},
    {"memory_overrequested",
     [](Job& job) { PeakAt(job, 2 * kGiB); },
     "(30.0 GiB-hours): It used 2.0 GiB of its 32.0",
     {MakeShort, ForgetPeak, Fail, [](Job& job) { job.state = State::kOutOfMemory; }}},
    {"memory_tight",
     [](Job& job) { PeakAt(job, 30 * kGiB); },
     "94% of its memory limit of 32.0 GiB",
     {ForgetPeak, [](Job& job) { job.state = State::kOutOfMemory; }}},
    {"out_of_memory", [](Job& job) { job.state = State::kOutOfMemory; }, "(8.0 core-hours): It was killed", {Fail}},
    {"time_overrequested",
     [](Job& job) { job.time_limit_s = kDay; },
     "(184 core-hours reserved): It ran for 01:00:00 of 1-",
     {Fail, [](Job& job) { job.time_limit_s = Number(); }, [](Job& job) { job.state = State::kRunning; }}},
    {"timeout", [](Job& job) { job.state = State::kTimeout; }, "time limit of 02:00:00", {Fail}},
    {"gpu_idle",
     [](Job& job) {
       GiveGpus(job, {90, 0, 0, 85});
     },
     "(2.0 GPU-hours): 2 of its 4 GPUs went unused",
     {MakeShort,
      [](Job& job) {
        GiveGpus(job, {90, 30});
      },
      [](Job& job) { job.node_usage = Text(); }}},
    {"gpu_idle",
     [](Job& job) {
       job.gpus = 1;
       job.gpu_peak_milli = 0;
     },
     "It left 1 GPU unused",
     {[](Job& job) { job.gpu_peak_milli = 40 * kMilli; }}},
    {"gpu_low",
     [](Job& job) {
       job.gpus = 2;
       job.gpu_peak_milli = 25 * kMilli;
     },
     "(1.5 GPU-hours): Its GPUs were busy at most 25% of the time",
     {MakeShort, [](Job& job) { job.gpu_peak_milli = 60 * kMilli; }, [](Job& job) { job.gpu_peak_milli = Number(); }}},
    {"gpu_excess_cores",
     [](Job& job) {
       KeepBusy(job, 2, 32);
       job.gpus = 1;
     },
     "(24.0 core-hours): It took 32 cores where 8 come with its GPUs",
     {MakeShort, [](Job& job) { job.gpus = 4; }, [](Job& job) { KeepBusy(job, 30, 32); }}},
    {"gpu_excess_memory",
     [](Job& job) {
       job.mem_alloc_bytes = 128 * kGiB;
       job.gpus = 1;
     },
     "It used 20.0 GiB of its 128.0 GiB",
     {ForgetPeak, [](Job& job) { job.gpus = 4; }, [](Job& job) { PeakAt(job, 100 * kGiB); }}},
    {"no_use",
     [](Job& job) { KeepBusy(job, 0); },
     "(8.0 core-hours): It ran for 01:00:00 and computed for 00:00:00",
     {MakeShort, ForgetCpuTime, [](Job& job) { KeepBusy(job, 0.1); }}},
    {"abandoned_session",
     [](Job& job) {
       static TextPool texts;
       KeepBusy(job, 0.02);
       job.name = texts.Intern("sys/dashboard/sys/bc_desktop");
     },
     "This session stayed open for 01:00:00 and computed for 00:01:12",
     {MakeShort, [](Job& job) { job.name = Text(); }, [](Job& job) { KeepBusy(job, 0.3); }}},
    {"out_of_memory",
     [](Job& job) {
       Fail(job);
       PeakAt(job, 40 * kGiB);
     },
     "It was killed at its memory limit of 32.0 GiB",
     {[](Job& job) { PeakAt(job, 31 * kGiB); }}},
    {"gpu_memory_low",
     [](Job& job) {
       GiveGpus(job, {50});
       job.gpu_mem_eff_milli = 10 * kMilli;
     },
     "10% of its GPU memory",
     {[](Job& job) { GiveGpus(job, {0}); }, [](Job& job) { job.gpu_mem_eff_milli = 60 * kMilli; }}},
    {"idle_nodes",
     [](Job& job) {
       job.nodes = 4;
       job.idle_nodes = 3;
     },
     "(6.0 core-hours): 3 of its 4 nodes",
     {MakeShort, [](Job& job) { job.idle_nodes = 0; }, [](Job& job) { job.idle_nodes = Number(); }}},
    {"imbalanced",
     [](Job& job) { job.task_balance_milli = 20 * kMilli; },
     "used 20% of the mean",
     {MakeShort, [](Job& job) { job.task_balance_milli = 95 * kMilli; }}},
    {"system_cpu",
     [](Job& job) { job.system_cpu_ms = job.cpu_ms / 2; },
     "(3.5 core-hours): It spent 50%",
     {ForgetCpuTime, [](Job& job) { job.system_cpu_ms = job.cpu_ms / 20; }}},
    {"io_heavy",
     [](Job& job) {
       KeepBusy(job, 2);
       job.disk_read_bytes = 100 * kMiB * kHour;
     },
     "moved 100.0 MiB a second",
     {ForgetCpuTime, [](Job& job) { KeepBusy(job, 7); }, [](Job& job) { job.disk_read_bytes = kGiB; }}},
};

class FindingRuleTest : public ::testing::Test {
 protected:
  Verdict VerdictOn(const Job& job) const { return site_->judge().VerdictOn(job); }
  // With each rule's own hours.
  std::string NotesOn(const Job& job) const {
    const Verdict verdict = VerdictOn(job);
    std::string notes;
    for (std::size_t i = 0; i < kOtherRule; ++i) {
      const FindingRule& rule = FindingRules()[i];
      if (!verdict.fired[i]) continue;
      const double hours = rule.hours.of(verdict.evidence);
      if (hours >= 0) notes += fmt::format("({} {}): ", ReadableNumber(Unit::kHours, hours), rule.hours.unit);
      notes += rule.Advice(verdict.evidence);
    }
    return notes;
  }
  bool Fires(std::string_view rule, const Job& job) const { return VerdictOn(job).fired[FindFindingRule(rule)]; }
  // NaN equals NaN here.
  std::vector<std::uint64_t> BitsOfEvidence(const Job& job) const {
    const Evidence evidence = VerdictOn(job).evidence;
    std::vector<std::uint64_t> bits((sizeof evidence - offsetof(Evidence, elapsed_s)) / sizeof(double));
    std::memcpy(bits.data(), reinterpret_cast<const char*>(&evidence) + offsetof(Evidence, elapsed_s),
                bits.size() * sizeof(double));
    bits.insert(bits.end(), {static_cast<std::uint64_t>(evidence.state), evidence.is_gpu_job, evidence.is_doubtful,
                             evidence.sat_idle, evidence.is_killed_for_memory});
    return bits;
  }

 private:
  testing::AnalysedDump site_{"JobID|State\n1|COMPLETED\n", "findings = {gib_per_core = 4, cores_per_gpu = 8}"};
};

TEST_F(FindingRuleTest, NoneFiresOnASoundJobOrOnAnUnknownOne) {
  EXPECT_EQ(NotesOn(SoundJob()), "");
  EXPECT_EQ(NotesOn(Job{.id = {1}}), "");
}

TEST_F(FindingRuleTest, EachFiresWithTheJobsOwnNumbersAndYieldsToItsExcuses) {
  for (const RuleCase& test : kRuleCases) {
    Job job = SoundJob();
    test.to_fire(job);
    EXPECT_TRUE(Fires(test.rule, job)) << test.rule;
    EXPECT_THAT(NotesOn(job), HasSubstr(test.note)) << test.rule;
    for (std::size_t i = 0; i < test.excuses.size(); ++i) {
      Job excused = job;
      test.excuses[i](excused);
      EXPECT_FALSE(Fires(test.rule, excused)) << test.rule << ", excuse " << i;
    }
  }
}

TEST_F(FindingRuleTest, EveryRuleHasACase) {
  for (const FindingRule& rule : FindingRules())
    EXPECT_GT(std::ranges::count(kRuleCases, rule.id, &RuleCase::rule) + std::ranges::count(kRulesOfPeers, rule.id), 0)
        << rule.id;
}

// A scan fills only the listed fields, so one that is read and not listed would silence its rule. With a `filler` of
// 0 an unlisted figure is 0 and a text is empty; with another, the figure is huge and reading the text crashes.
Job WithOnlyEvidenceFields(Job job, char filler) {
  const FieldSet listed = Judge::Fields();
  for (std::size_t at = 0; at < sizeof job; ++at) {
    if (!listed.HasByte(at)) reinterpret_cast<char*>(&job)[at] = filler;
  }
  return job;
}

TEST_F(FindingRuleTest, TheEvidenceReadsNoFieldThatIsNotListed) {
  std::vector<Job> jobs{Job{.id = {1}}, SoundJob()};
  for (const RuleCase& test : kRuleCases) {
    test.to_fire(jobs.emplace_back(SoundJob()));
    const Job firing = jobs.back();
    for (const auto excuse : test.excuses) excuse(jobs.emplace_back(firing));
  }
  for (const Job& job : jobs) {
    for (const char filler : {'\0', '\1'})
      ASSERT_EQ(BitsOfEvidence(WithOnlyEvidenceFields(job, filler)), BitsOfEvidence(job)) << "add it to EvidenceFields";
  }
}

TEST_F(FindingRuleTest, TheNodesLoadClearsRanksThatAccountingMissed) {
  Job job = SoundJob();
  KeepBusy(job, 3);
  job.nodes = 4;
  job.idle_nodes = 0;
  EXPECT_TRUE(Fires("low_cpu", job));
  job.avg_node_load_milli = 1900;
  EXPECT_FALSE(Fires("low_cpu", job));
}

TEST_F(FindingRuleTest, ANoteQuotesNoUnknownFigure) {
  for (const State state : {State::kTimeout, State::kOutOfMemory}) {
    EXPECT_THAT(NotesOn(Job{.id = {1}, .state = state}), ::testing::AllOf(HasSubstr("killed"), Not(HasSubstr("nan"))));
  }
}

}  // namespace
}  // namespace effarchive
