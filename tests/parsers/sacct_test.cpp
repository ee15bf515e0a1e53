#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "parsers/parse.h"
#include "support/printers.h"

namespace effarchive {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using testing::Parsed;

constexpr std::string_view kCleanDump =
    "JobID|User|JobName|State|Start|Elapsed|NTasks|AllocTRES|TotalCPU|MaxRSS\n"
    "71|u1|solve|CANCELLED by 5|2025-03-14T08:10:00|02:00:00||cpu=4,mem=8G|06:00:00|\n"
    "71.0||app|COMPLETED|2025-03-14T08:10:00|02:00:00|2|cpu=4,mem=8G|06:00:00|2048K\n";

std::string Replaced(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Parsed::How WithFields(std::string fields) { return {.options = {.fields = std::move(fields)}}; }

void ExpectSameAsClean(const std::string& text, const Parsed::How& how = {}) {
  SCOPED_TRACE(text);
  const Parsed clean(kCleanDump);
  const Parsed parsed(text, how);
  EXPECT_THAT(parsed.rejections, IsEmpty());
  EXPECT_TRUE(parsed.records == clean.records);
}

TEST(Sacct, ReadsWhatRWrites) {
  const std::string with_na = Replaced(Replaced(kCleanDump, "||", "|NA|"), "|\n", "|NA\n");
  ExpectSameAsClean(with_na);
  ExpectSameAsClean(Replaced(Replaced(with_na, "\n71|", "\n1|71|"), "\n71.0|", "\n\"2\"|\"71.0\"|"));
}

TEST(Sacct, AnExitCodeSurvivesBeingTakenForATimeOfDay) {
  const auto exit_of = [](const std::string& cell) {
    const Record job = Parsed("JobID,State,ExitCode\n7,FAILED," + cell + "\n").records.at(0);
    return std::pair(job.exit_code.OrZero(), job.exit_signal.OrZero());
  };
  for (const char* cell : {"0:125", "2:05", "02:05:00", "02:05:00 AM"})
    EXPECT_THAT(exit_of(cell), Pair(0, 125)) << cell;
  for (const char* cell : {"0:9", "0:09", "00:09:00", "12:09:00 AM"}) EXPECT_THAT(exit_of(cell), Pair(0, 9)) << cell;
  for (const char* cell : {"13:0", "13:00", "13:00:00", "01:00:00 PM"}) EXPECT_THAT(exit_of(cell), Pair(13, 0)) << cell;
}

TEST(Sacct, CountsGpusThatAreNamedByTheirPluginsNumber) {
  EXPECT_EQ(Parsed("JobID|State|AllocGRES\n7|FAILED|7696487:4\n").records.at(0).gpus, 4);
}

TEST(Sacct, ReadsAJobAndItsStep) {
  const Parsed parsed(kCleanDump);
  ASSERT_EQ(parsed.records.size(), 2);
  const Record& job = parsed.records[0];
  EXPECT_EQ(job.id.ToString(), "71");
  EXPECT_EQ(job.state, State::kCancelled);
  EXPECT_EQ(job.start, 1741939800);
  EXPECT_EQ(job.cpus, 4);
  EXPECT_EQ(job.gpus, 0);
  EXPECT_EQ(job.mem_alloc_bytes, 8 * kGiB);
  EXPECT_EQ(job.cpu_ms, 6 * kHour * 1000);
  EXPECT_EQ(parsed.records[1].step.view(), "0");
  EXPECT_EQ(parsed.records[1].max_rss_bytes, 2 * kMiB);
}

TEST(Sacct, AnyDelimiterGivesTheSameRecords) {
  for (const char* delimiter : {",", ";", "\t", "^|^", "|#", "||", "§", " | ", "_SEP_"}) {
    ExpectSameAsClean(Replaced(kCleanDump, "|", delimiter));
  }
  ExpectSameAsClean(Replaced(kCleanDump, "\n", "|\n"));
}

TEST(Sacct, ADumpAsPeopleSaveItGivesTheSameRecords) {
  ExpectSameAsClean(Replaced(kCleanDump, "\n", "\r\n"));
  ExpectSameAsClean(Replaced(kCleanDump, "\n", "\n\n|||||||||\n"));
  ExpectSameAsClean(Replaced(kCleanDump, "\n", ",,,\n"));
  ExpectSameAsClean("March export\n$ sacct -P -o JobID,User\n" + std::string(kCleanDump));
  ExpectSameAsClean(Replaced(kCleanDump, "JobID|User", "job id|USER"));
  ExpectSameAsClean(Replaced(kCleanDump, "|u1|", "| u1 |"));
  ExpectSameAsClean("```\n" + std::string(kCleanDump) + "```\n");
  ExpectSameAsClean(Replaced(kCleanDump, "2025-03-14T08:10:00", "3/14/2025 8:10"));
  ExpectSameAsClean(Replaced(kCleanDump, "2025-03-14T08:10:00", "14.03.2025 08:10"));
  ExpectSameAsClean(Replaced(kCleanDump, "|2|", "|2.0|"));
  ExpectSameAsClean(Replaced(kCleanDump, "|2|", "|2E+00|"));
  ExpectSameAsClean(Replaced(kCleanDump, "71.0|", "71|"));
  ExpectSameAsClean(Replaced(kCleanDump, "71|", "71.0|"));
  ExpectSameAsClean(Replaced(Replaced(kCleanDump, "|", ","), "cpu=4,mem=8G", "\"cpu=4,mem=8G\""));
  ExpectSameAsClean(("\"" + Replaced(Replaced(kCleanDump, "|", "\";\""), "\n", "\"\n\"")).append("\""));
}

TEST(Sacct, AHeaderThatSortingPutLastStillCounts) {
  const std::size_t rows = kCleanDump.find('\n') + 1;
  ExpectSameAsClean(std::string(kCleanDump.substr(rows)).append(kCleanDump.substr(0, rows)));
}

TEST(Sacct, FieldsStandInForAHeader) {
  const std::string_view rows = kCleanDump.substr(kCleanDump.find('\n') + 1);
  const auto how = WithFields("jobid,user,jobname%30,state,start,elapsed,ntasks,alloctres,totalcpu,maxrss");
  ExpectSameAsClean(std::string(rows), how);
  ExpectSameAsClean(Replaced(Replaced(rows, "\n", "|\n"), "|", "^|^"), how);
  EXPECT_THROW(Parsed(rows, WithFields("JobID,Usr")), Error);
  EXPECT_THROW(Parsed{rows}, Error);
}

TEST(Sacct, NamesMayHoldDelimitersAndLineBreaks) {
  for (const char* name : {"a|b||c", "a|COMPLETED", "one\ntwo", "one\n\n|two|", "say \"hi\""}) {
    const Parsed parsed(Replaced(kCleanDump, "solve", name));
    ASSERT_EQ(parsed.records.size(), 2) << name;
    EXPECT_EQ(parsed.records[0].name.view(), name);
    EXPECT_EQ(parsed.records[0].cpus, 4);
  }
  EXPECT_EQ(Parsed("JobID,JobName\n1,\"one\ntwo\"\n2,b\n").records[0].name.view(), "one\ntwo");
  EXPECT_EQ(Parsed("JobID|JobName\n1|one\ntwo\n2|b\n").records[0].name.view(), "one\ntwo");
}

TEST(Sacct, AQuoteInOneJobsTextTakesNothingOfTheNextJob) {
  for (const char* first : {"\"open|4|n", "|4|\"n", "\"open\nstill|4|n"}) {
    for (const char* comment : {"a\nb", "a\nb\"", "a\"\nb", "\n", "a\n\n7", "\"a\nb"}) {
      const Parsed parsed(std::string("JobID|User|State|Comment|AllocCPUS|JobName\n1|u1|FAILED|") + first +
                          "\n2|u2|FAILED|" + comment + "|8|m\n3|u3|FAILED||2|k\n");
      ASSERT_EQ(parsed.records.size(), 3) << first << comment;
      EXPECT_THAT(parsed.records[0].name.view(), ::testing::AnyOf("n", "\"n"));
      EXPECT_EQ(parsed.records[0].cpus, 4);
      EXPECT_EQ(parsed.records[1].cpus, 8);
    }
  }
}

TEST(Sacct, AdjacentListsPartWhereANameRepeats) {
  const Parsed parsed("JobID,ReqTRES,AllocTRES,NodeList,State\n1,cpu=1,mem=1G,cpu=2,mem=2G,n[1,3],m7,COMPLETED\n");
  EXPECT_EQ(parsed.records.at(0).alloc_tres.view(), "cpu=2,mem=2G");
  EXPECT_EQ(parsed.records.at(0).node_list.view(), "n[1,3],m7");
}

TEST(Sacct, ARowThatCouldBelongToTwoUsersIsSetAside) {
  const Parsed parsed("JobID|JobName|User|Comment\n1|a|u1|u2|b\n2|a|u1|b\n");
  ASSERT_EQ(parsed.rejections.size(), 1);
  EXPECT_THAT(parsed.rejections[0].cause, HasSubstr("several ways"));
}

TEST(Sacct, JoinedDumpsKeepTheirOwnHeaders) {
  const Parsed parsed("JobID|NCPUS|State\n1|4|FAILED\n$ sacct -P\nState;JobID;NNodes\nFAILED;2;8\n");
  EXPECT_THAT(parsed.rejections, IsEmpty());
  EXPECT_EQ(parsed.records.at(0).cpus, 4);
  EXPECT_EQ(parsed.records.at(1).nodes, 8);
}

TEST(Sacct, BadLinesAreNamedAndTheRestIsKept) {
  const Parsed parsed(
      "JobID|Start|Elapsed\n1|Unknown|soon\n2|03/04/2025 10:00|00:01:00\n3|Unk\nnoise\n4|None|00:00:00\n");
  ASSERT_EQ(parsed.rejections.size(), 4);
  EXPECT_THAT(parsed.rejections[0].cause, HasSubstr("Elapsed"));
  EXPECT_THAT(parsed.rejections[1].cause, HasSubstr("--date-order"));
  EXPECT_EQ(parsed.rejections[3].line, 5);
  EXPECT_EQ(parsed.records.size(), 1);
}

constexpr std::string_view kTableDump =
    "JobID           JobName      State AllocC     MaxRSS      AllocTRES \n"
    "------------ ---------- ---------- ------ ---------- -------------- \n"
    "12345678_10  my long n+ OUT_OF_ME+      4            cpu=4,mem=160+ \n"
    "12345678_10+      batch CANCELLED+ 1234567 117679211+                \n"
    "12345678_10+        c++  COMPLETED      4     20264K\n"
    "12345678_10+       next  COMPLETED      4                           \n";

TEST(Sacct, ACutCellIsNeverTakenForAWholeOne) {
  const Parsed parsed(kTableDump);
  ASSERT_EQ(parsed.records.size(), 3);
  EXPECT_EQ(parsed.records[0].state, State::kOutOfMemory);
  EXPECT_FALSE(parsed.records[0].mem_alloc_bytes);
  EXPECT_FALSE(parsed.records[0].gpus);
  EXPECT_EQ(parsed.records[1].id.ToString(), "12345678_10");
  EXPECT_EQ(parsed.records[1].step.view(), "batch");
  EXPECT_EQ(parsed.records[1].cpus, 1234567);
  EXPECT_FALSE(parsed.records[1].max_rss_bytes);
  EXPECT_EQ(parsed.records[2].step.view(), "?1");
  EXPECT_THAT(parsed.rejections, ElementsAre(::testing::Field(&Parsed::Rejection::cause, HasSubstr("cut short"))));
}

TEST(Sacct, ATableThatLostItsAlignmentIsReadByItsShapes) {
  ExpectSameAsClean(
      "JobID User JobName State Start Elapsed NTasks AllocTRES TotalCPU MaxRSS\n"
      "71 u1 solve CANCELLED by 5 2025-03-14T08:10:00 02:00:00 cpu=4,mem=8G 06:00:00\n"
      "71.0 app COMPLETED 2025-03-14T08:10:00 02:00:00 2 cpu=4,mem=8G 06:00:00 2048K\n");
}

TEST(Sacct, SlurmsMarkersForNoValueAreUnknown) {
  const Parsed parsed(
      "JobID|Elapsed|Timelimit|ReqMem|AveCPU|MaxRSS|ConsumedEnergyRaw\n"
      "1|INVALID|Partition_Limit|0?|213503982334-14:25:51|16777216T|18446744073709551614\n");
  const Record& record = parsed.records.at(0);
  for (const Number value : {record.elapsed_s, record.time_limit_s, record.req_mem_bytes, record.ave_cpu_ms,
                             record.max_rss_bytes, record.energy_joules}) {
    EXPECT_FALSE(value);
  }
}

TEST(Sacct, SaysWhichColumnsAFigureLacks) {
  EXPECT_THAT(Parsed("JobID|Elapsed|NCPUS\n1|00:01:00|1\n").warnings,
              Contains(::testing::AllOf(HasSubstr("TotalCPU (for cpu_eff)"), HasSubstr("sacct -a -D -P"))));
}

RC_GTEST_PROP(Sacct, ChunkSizeChangesNothing, ()) {
  const std::vector<std::string> parts{std::string(kCleanDump), Replaced(kCleanDump, "solve", "one\ntwo|three"),
                                       Replaced(kCleanDump, "|", ","), "$ sacct\n" + std::string(kTableDump),
                                       "JobID|JobName\n1|one\ntwo\n2|b\n2.batch|batch\nnoise\n3|c\n"};
  std::string text(kCleanDump);
  for (const std::string& part :
       *rc::gen::resize(6, rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(parts)))) {
    text += part;
  }
  const Parsed whole(text);
  const Parsed chunked(text, {.chunk_size = *rc::gen::inRange<std::size_t>(1, 600)});
  RC_ASSERT(whole.records == chunked.records);
  RC_ASSERT(whole.rejections == chunked.rejections);
}

}  // namespace
}  // namespace effarchive
