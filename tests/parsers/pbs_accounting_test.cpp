#include "model/notes.h"
#include "parsers/expectations.h"

namespace effarchive::testing {
namespace {

constexpr std::string_view kProLog =
    "03/03/2025 08:00:00;Q;41.head;queue=work\n"
    "03/03/2025 08:00:00;L;license;floating license hour:0 day:0 month:0 max:0\n"
    "03/03/2025 08:10:00;S;41.head;user=u1 group=g1 account=\"deep sea=1\" project=_pbs_project_default jobname=fit "
    "queue=work ctime=1740988800 etime=0 start=1740989400 exec_host=n1/0*8+n2/0*8 Resource_List.ncpus=16 "
    "Resource_List.walltime=02:00:00\n"
    "03/03/2025 08:20:00;e;41.head;start=1740989400 end=1740990000 resources_used.cput=01:00:00\n"
    "03/03/2025 09:10:00;E;41.head;user=u1 group=g1 account=\"deep sea=1\" project=_pbs_project_default jobname=fit "
    "queue=work ctime=1740988800 etime=1740988860 start=1740989400 exec_host=n1/0*0+n2/0*0 "
    "exec_vnode=(n1:ncpus=8:ngpus=1)+(n2:ncpus=8:ngpus=1) Resource_List.place=scatter:excl "
    "Resource_List.select=2:ncpus=8:ngpus=1:mem=4gb Resource_List.walltime=02:00:00 end=1740993000 Exit_status=0 "
    "resources_used.cput=08:00:00 resources_used.mem=1024kb resources_used.walltime=01:00:00 run_count=1\n"
    "03/03/2025 09:10:00;E;42[].head;user=u1 start=1740989400 end=1740993000 Exit_status=0\n";

// The server's clock is an hour ahead of UTC.
constexpr std::string_view kTorqueLog =
    "03/03/2025 09:10:00;S;7.head;user=u2 ctime=1740988800 start=1740989400 owner=u2@login exec_host=n1/0-3 "
    "Resource_List.walltime=01:00:00\n"
    "03/03/2025 09:20:00;R;7.head;\n"
    "03/03/2025 09:30:00;D;8.head;requestor=u2@login\n"
    "03/03/2025 09:30:00;E;8.head;user=u2 ctime=1740988800 start=0 owner=u2@login Resource_List.nodes=2:ppn=4 "
    "end=1740990600 Exit_status=0\n"
    "03/03/2025 09:40:00;A;9.head;Job deleted as result of dependency on job 8.head\n"
    "03/03/2025 10:30:00;E;7.head;user=u2 jobname=two words ctime=1740988800 start=1740990600 owner=u2@login "
    "exec_host=n1/0-3 Resource_List.ncpus=1 Resource_List.pmem=1gb Resource_Request_2.0=-L tasks=1:lprocs=4 "
    "end=1740994200 Exit_status=-11 resources_used.cput=12722 resources_used.mem=0kb resources_used.walltime=3600\n";

TEST(PbsAccounting, AnEndLineGivesTheWholeJob) {
  const Parsed log(kProLog);
  ASSERT_EQ(log.records.size(), 2);
  EXPECT_THAT(log.rejections, ::testing::IsEmpty());
  EXPECT_EQ(log.records[0].state, State::kRunning);
  EXPECT_FALSE(log.records[0].eligible);
  EXPECT_FALSE(log.records[0].elapsed_s);

  const Record& job = log.records[1];
  EXPECT_EQ(job.id.ToString(), "41");
  EXPECT_EQ(job.state, State::kCompleted);
  EXPECT_EQ(job.account.view(), "deep sea=1");
  EXPECT_EQ(job.node_list.view(), "n1,n2");
  EXPECT_EQ(job.submit, kMarch3At8);
  EXPECT_EQ(job.eligible, kMarch3At8 + 60);
  EXPECT_EQ(job.end, kMarch3At8 + 70 * kMinute);
  EXPECT_EQ(job.cpus, 16);
  EXPECT_EQ(job.gpus, 2);
  EXPECT_EQ(job.mem_alloc_bytes, 8 * kGiB);
  EXPECT_EQ(job.cpu_ms, 8 * kHour * 1000);
  EXPECT_EQ(job.sum_rss_bytes, kMiB);
  EXPECT_EQ(FindNumberNote(job.notes, note::kExclusive), 1);
}

TEST(PbsAccounting, TorqueCountsSlotsAndQuotesNothing) {
  const Parsed log(kTorqueLog);
  ASSERT_EQ(log.records.size(), 6);
  const Record& job = log.records[5];
  EXPECT_EQ(job.name.view(), "two words");
  EXPECT_EQ(job.state, State::kTimeout);
  EXPECT_EQ(job.cpus, 4);
  EXPECT_EQ(job.gpus, 0);
  EXPECT_EQ(job.mem_alloc_bytes, 4 * kGiB);
  EXPECT_EQ(job.cpu_ms, 12'722'000);
  EXPECT_FALSE(job.sum_rss_bytes);
}

TEST(PbsAccounting, AJobDeletedInTheQueueNeverRan) {
  const Parsed log(kTorqueLog);
  EXPECT_EQ(log.records.at(2).source, Source::kPbsMark);
  EXPECT_EQ(log.records.at(2).state, State::kCancelled);
  EXPECT_EQ(log.records.at(3).state, State::kCancelled);
  EXPECT_FALSE(log.records.at(3).start);
  EXPECT_FALSE(log.records.at(3).elapsed_s);
  EXPECT_EQ(log.records.at(4).state, State::kFailed);
}

TEST(PbsAccounting, TheWaitAfterAFailedLaunchIsNoRunTime) {
  const Parsed log("03/03/2025 09:10:00;E;5.head;start=1740989400 owner=u2@login end=1740993000 Exit_status=-3\n");
  EXPECT_EQ(log.records.at(0).elapsed_s, 0);
}

TEST(PbsAccounting, ALineWithOnlyAStampIsReadOnTheServersClock) {
  const Parsed log(kTorqueLog);
  EXPECT_EQ(log.records.at(1).state, State::kRequeued);
  EXPECT_EQ(log.records.at(1).end, kMarch3At8 + 20 * kMinute);
}

TEST(PbsAccounting, LinesPickedByGrepAreRead) {
  const Parsed log("20250303:03/03/2025 09:10:00;E;5.head;start=1740989400 end=1740993000 Exit_status=2\r\n");
  EXPECT_EQ(log.records.at(0).state, State::kFailed);
  EXPECT_EQ(log.records.at(0).elapsed_s, kHour);
}

TEST(PbsAccounting, ChunksMakeNoDifference) {
  ExpectSameInChunksOfAnySize(kProLog);
  ExpectSameInChunksOfAnySize(kTorqueLog);
}

TEST(PbsAccounting, ABadLineIsNamedAndTheRestKept) {
  const std::string bad_value = "03/03/2025 09:10:00;E;5.head;end=1740993000 resources_used.cput=secret\n";
  const Parsed log(bad_value + std::string(kProLog));
  EXPECT_THAT(log.rejections, RejectedAt(1, "resources_used.cput should be a duration"));
  EXPECT_EQ(log.records.size(), 2);
  EXPECT_THAT(Parsed(std::string(kProLog) + "03/03/2025 09:1\n").rejections, RejectedAt(7, "TYPE;ID;message"));
}

TEST(PbsAccounting, ALogThatIsCutShortSaysSo) {
  EXPECT_THAT(Parsed(kTorqueLog.substr(0, kTorqueLog.size() - 2)).rejections, RejectedAt(6, "ends in the middle"));
  EXPECT_EQ(Parsed(kTorqueLog.substr(0, kTorqueLog.size() - 1)).records.size(), 6);
  ExpectNoSilentLossWhenCut(kTorqueLog, kTorqueLog.find('\n'));
}

}  // namespace
}  // namespace effarchive::testing
