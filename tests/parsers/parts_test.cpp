// A file may hold several things, and each is read whatever stands around it.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck/gtest.h>

#include <list>

#include "parsers/job_log_samples.h"
#include "parsers/text/lines.h"

namespace effarchive::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view kPipesSample =
    "JobID|User|State|Elapsed|AllocCPUS|TotalCPU|JobName\n"
    "71|u1|COMPLETED|02:00:00|4|06:00:00|mesh\n"
    "71.batch||COMPLETED|02:00:00|4|06:00:00|batch\n"
    "72|u1|FAILED|01:00:00|2|00:30:00|solve\n";

// One of every format and of every layout of logs.
constexpr auto kAllSamples = std::to_array<std::string_view>({
    kPipesSample,
    "JobID,State,AllocTRES,JobName\n73,FAILED,cpu=2,mem=4G,fit\n",
    "State;JobID;NNodes\nFAILED;74;8\n",
    "JobID           JobName      State \n------------ ---------- ---------- \n"
    "75                sweep  COMPLETED \n75.batch          batch  COMPLETED \n",
    "JobID|MaxRSS|NTasks\n76.0|1024K|2\n",
    "{\n  \"jobs\": [\n    {\n      \"job_id\": 77,\n      \"allocation_nodes\": 1,\n"
    "      \"state\": {\"current\": \"FAILED\"},\n      \"time\": {\"elapsed\": 1}\n    }\n  ]\n}\n",
    R"({"job_id":78,"allocation_nodes":1,"state":{"current":"FAILED"},"time":{"elapsed":1}})"
    "\n",
    "JobId=79 UserId=u1(1) Name=x JobState=FAILED ProcCnt=8 WorkDir=/w\n",
    "JobId=80 JobName=x\n   UserId=u1(1) JobState=RUNNING\n   NumNodes=2 NumCPUs=8\n",
    "JobId=81 JobName=y UserId=u1(1) JobState=PENDING NumNodes=1\n",
    "11/03/2025 08:00:00;S;82.head;user=u1 start=1762156800 exec_host=n1/0\n",
    "Job Id: 83.head\n    job_state = R\n    exec_host = n1/0+no\n\tde2/0\n",
    "Job Id: 84.head|Job_Name=md|job_state=R\n",
    "{\n    \"pbs_version\":\"22\",\n    \"Jobs\":{\n        \"85.head\":{\n            \"job_state\":\"Q\"\n"
    "        }\n    }\n}\n",
    "<Data><Job><Job_Id>86.head</Job_Id><job_state>Q</job_state></Job></Data>\n",
    "Job ID  Username Queue Jobname SessID NDS TSK Memory Time  S Time\n"
    "87.head u1       work  md       34449   2   8   64gb 24:00 R 08:25\n   n1/0-3+n2/0-3\n",
    "NODELIST PARTITION CPUS MEMORY\nn[1-2] batch 8 16000\n",
    "NodeName=n3 CPUTot=8\n   RealMemory=16000 Partitions=batch\n",
    "n4\n     state = free\n     np = 8\n",
    "Timestamp,n5 load_one\n1740988860,8\n1740988920,7\n",
    "<xport><meta><start>1740988860</start><step>60</step><legend><entry>n6 load_one</entry></legend></meta>\n"
    "<data><row><v>1</v></row></data></xport>\n",
    R"([{"metric_name":"load_one","host_name":"n7","datapoints":[[1,1740988860],[2,1740988920]]}])"
    "\n",
    R"("JOB_FINISH" "5.1" 1700000900 92 1 0 1 1700000000 0 0 1700000100 "u1" "q" "" "" "" "" "" "" "" "" "" 0 1 "n1" 64 1.0 "" "" )"
    R"(1.0 0.0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 "" "p" 0 1 "" "" 0 9 0 "" "" "")"
    "\n",
    "Subject: Job 93: <x> in cluster <c> Done\n\nJob <x> was submitted from host <h> by user <u1> in cluster <c>.\n\n"
    "Successfully completed.\n\nResource usage summary:\n\n    CPU time : 2.00 sec.\n\nThe output (if any) follows:\n",
    "q:n1:g:u1:x:94:sge:0:1700000000:1700000100:1700000200:0:0:100:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:NONE:d:NONE:1:0:5:"
    "0:0:NONE:0:NONE:0:0:0\n",
    R"({"job_number":95,"qname":"q","failed":9,"start_time":0})"
    "\n",
    "qname        q\nhostname     n1\njobnumber    96\nfailed       9  : before job\narid         undefined\n",
    R"({"status":"success","data":{"resultType":"matrix","result":[{"metric":{"__name__":"node_load1","instance":"n8"},)"
    R"("values":[[1740988860,"1"],[1740988920,"2"]]}]}})"
    "\n",
    "{__name__=\"node_load1\", instance=\"n9\"} 1 1740988860000\n{__name__=\"node_load1\", instance=\"n9\"} 2 "
    "1740988920000\n",
    kSeffSample,
    kJobinfoSample,
    kJobstatsSample,
    kReportseffSample,
    kFooterSample,
    kBillingFooterSample,
    "Cluster: birch\nJob ID: 88\nState: TIMEOUT\nCores: 2\nJob Wall-time: 100.0% 00:20:00 of 00:20:00 time limit\n",
    "Job ID: 89.head\nLimits: nodes=1:ppn=2\nResources: cput=00:01:00,mem=4kb,vmem=8kb,walltime=00:01:00\nQueue: q\n",
    "Job Resource Usage Summary for 90.head\n  CPU Time Used : 06:00:00\n  Walltime Used : 01:00:00\n",
    "slurmstepd: error: *** JOB 91 ON n1 CANCELLED AT 2025-03-03T08:00:00 DUE TO TIME LIMIT ***\n",
});

constexpr auto kOutputLines = std::to_array<std::string_view>({
    "\n",
    "finished\n",
    "$ sacct -j 71 -o JobID,State\n",
    "epoch 3: loss=0.25, elapsed: 35 s\n",
    "100 steps done\n",
    "42\n",
    "0.5,0.25,0.125\n",
    "2025-03-04 10:00:00 [INFO] job 5 is done\n",
    "{'loss': 0.1, 'epoch': 2}\n",
    "[1] \"ready\"\n",
    " 50%|#####     | 2/4\r 75%|#######   | 3/4\n",
    "    at frame 7 (main.c)\n",
    "==========\n",
    "\x1b[32mok\x1b[0m\n",
});

// What the texts give, each by itself.
struct Yield {
  Yield(std::initializer_list<std::string_view> texts, const Parsed::How& how = {}) {
    for (const std::string_view text : texts) {
      const Parsed& parsed = inputs.emplace_back(text, how);
      records.insert(records.end(), parsed.records.begin(), parsed.records.end());
      for (const ListedNode& node : parsed.nodes) hosts.push_back(node.host);
      for (const Series& series : parsed.series) hosts.push_back(series.host);
    }
    std::ranges::sort(records);
    records.erase(std::unique(records.begin(), records.end()), records.end());
    std::ranges::sort(hosts);
    hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
  }
  bool operator==(const Yield& other) const { return records == other.records && hosts == other.hosts; }

  std::list<Parsed> inputs;
  std::vector<Record> records;
  std::vector<std::string> hosts;
};

TEST(Parts, AnyTwoSamplesJoinedGiveTheRecordsOfBoth) {
  for (const std::string_view first : kAllSamples) {
    ASSERT_FALSE(Yield({first}) == Yield({})) << first;
    for (const std::string_view second : kAllSamples) {
      for (const std::string_view between : {"", "\nstep 1 done\n"}) {
        const std::string joined = fmt::format("{}{}{}", first, between, second);
        const Yield yield({joined});
        EXPECT_TRUE(yield == Yield({first, second})) << FirstLine(first) << between << FirstLine(second);
        // Text between two lines of one log is named.
        EXPECT_TRUE(yield.inputs.front().rejections.empty() || first == second)
            << FirstLine(first) << between << FirstLine(second);
      }
    }
  }
}

RC_GTEST_PROP(Parts, OutputAroundThemChangesNoRecord, ()) {
  const auto output = [] {
    return fmt::format(
        "{}", fmt::join(*rc::gen::container<std::vector<std::string_view>>(rc::gen::elementOf(kOutputLines)), ""));
  };
  const std::string_view first = *rc::gen::elementOf(kAllSamples), second = *rc::gen::elementOf(kAllSamples);
  std::string text = output();
  for (const std::string_view sample : {first, second}) text.append(sample).append(output());
  RC_LOG() << text;
  RC_ASSERT(Yield({text}, {.chunk_size = *rc::gen::inRange<std::size_t>(1, 2000)}) == Yield({first, second}));
}

TEST(Parts, TheyAreFoundHoweverFarApart) {
  std::string output;
  while (output.size() < 1200 * kKiB) output += "sweep converged, and the next one starts from its end\n";
  const std::string text = fmt::format("{0}{1}{0}{2}{0}", output, kPipesSample, kSeffSample);
  for (const std::size_t chunk_size : {70'000, 1 << 23}) {
    EXPECT_TRUE(Yield({text}, {.chunk_size = chunk_size}) == Yield({kPipesSample, kSeffSample}));
  }
}

TEST(Parts, ADumpGoesOnAfterWhatInterruptsIt) {
  const std::string text = Edited(kPipesSample, "72|", std::string(kSeffSample) + "72|");
  EXPECT_TRUE(Yield({text}) == Yield({kPipesSample, kSeffSample}));
  EXPECT_THAT(Parsed(text).rejections, IsEmpty());
}

TEST(Parts, WhatIsReadInOnePieceDoesNotGoOn) {
  const Parsed parsed(fmt::format("Timestamp,n5 load_one\n1740988860,8\n1740988920,7\n{}0.5,0.25\n", kSeffSample));
  EXPECT_EQ(parsed.series.size(), 1);
  EXPECT_EQ(parsed.records.size(), 1);
}

TEST(Parts, WordsBelowATableAreNoRow) {
  EXPECT_EQ(Parsed("JobID JobName State\n7 fit FAILED\n100 steps done\n").records.size(), 1);
}

TEST(Parts, OutputAfterADumpIsNotTheRestOfItsLastName) {
  const std::string text = std::string(kPipesSample) + "export finished\n";
  EXPECT_EQ(Parsed(text).records, Parsed(kPipesSample).records);
  EXPECT_THAT(Parsed(text).rejections, RejectedAt(5, "not a row"));
  EXPECT_THAT(Parsed(text, {.path = "slurm-9.out"}).rejections, IsEmpty());
}

TEST(Parts, ARowOfSeveralLinesMayBeTheLast) {
  const Parsed parsed(fmt::format("JobID|Comment|State\n1|one\ntwo|FAILED\n{}", kSeffSample));
  EXPECT_EQ(parsed.records.size(), 2);
  EXPECT_THAT(parsed.rejections, IsEmpty());
}

TEST(Parts, RowsThatNoFormatReadsAreNamed) {
  const std::string log = "started\n71|u1|COMPLETED|02:00:00\n72|u1|FAILED|01:00:00\nsacct: error: no answer\n";
  const Parsed parsed(log, {.path = "slurm-9.out"});
  EXPECT_THAT(parsed.rejections, ElementsAre(::testing::FieldsAre(2, HasSubstr("--fields")),
                                             ::testing::FieldsAre(4, HasSubstr("a message from sacct"))));
  const Parsed named(log, {.path = "slurm-9.out", .options = {.fields = "JobID,User,State,Elapsed"}});
  EXPECT_EQ(named.records.at(1).elapsed_s, kHour);
}

TEST(Parts, OneThatCannotBeReadDoesNotCostTheOthers) {
  const Parsed parsed(fmt::format("{}PARTITION AVAIL NODES\nbatch up 4\n", kPipesSample));
  EXPECT_EQ(parsed.records.size(), 3);
  EXPECT_THAT(parsed.rejections, RejectedAt(5, "sinfo -N"));
}

TEST(Parts, WhatAScriptPrintsOfItsSurroundingsIsNoAccounting) {
  const Parsed parsed(
      "PARTITION AVAIL NODES\nbatch up 4\nNodeName=n1 CPUTot=8 RealMemory=9 Partitions=p\n"
      "JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)\n9 batch fit u1 R 0:05 1 n1\n"
      "timestamp,load_one\n1740988860,8\n",
      {.path = "n1/slurm-9.out"});
  EXPECT_EQ(parsed.records.size(), 1);
  EXPECT_THAT(parsed.nodes, IsEmpty());
  EXPECT_THAT(parsed.series, IsEmpty());
  EXPECT_THAT(parsed.rejections, IsEmpty());
}

TEST(Parts, AddedColumnsDoNotHideADump) {
  EXPECT_EQ(Parsed(",JobID,Elapsed,NCPUS,a,b,c,d,CPUEff\n0,7,01:00:00,4,1,2,3,4,50\n").records.at(0).cpus, 4);
  EXPECT_THROW(Parsed("s\tmax_rss\tcpu_time\tjobid\trule\tthreads\tinput\n1.5\t4.2\t1.1\t1\tsort\t2\ta\n"), Error);
}

TEST(Parts, AColumnThatWasRenamedOrCutCanBeNamed) {
  constexpr std::string_view kCut =
      "JobID        Alloc      State \n------------ ----- ---------- \n7                4     FAILED \n";
  EXPECT_THAT(Parsed(kCut).warnings, ElementsAre(HasSubstr("--fields Alloc=")));
  EXPECT_EQ(Parsed(kCut, {.options = {.fields = "JobID,AllocCPUS,State"}}).records.at(0).cpus, 4);
  EXPECT_EQ(Parsed(kCut, {.options = {.renamed_columns = {{"alloc", "AllocCPUS"}}}}).records.at(0).cpus, 4);
  const Parsed renamed("nr;cores;how\n7;4;FAILED\n",
                       {.options = {.renamed_columns = {{"nr", "JobID"}, {"cores", "NCPUS"}}}});
  EXPECT_EQ(renamed.records.at(0).cpus, 4);
}

}  // namespace
}  // namespace effarchive::testing
