// Inputs on which scripts/fuzz once found a fault. Some of them fail only under the sanitizers.

#include "parsers/expectations.h"

namespace effarchive::testing {
namespace {

TEST(FuzzFindings, AShortSacctRowAfterOneOfTwoLines) {
  const Parsed dump("JobID|JobName|State\n1|a name that is long\nand goes on|COMPLETED\n2\n");
  EXPECT_EQ(dump.records.size(), 1);
  EXPECT_THAT(dump.rejections, RejectedAt(4, ""));
}

TEST(FuzzFindings, AShortFileHasNoTailToSearch) { EXPECT_THROW(Parsed("no format\n"), Error); }

TEST(FuzzFindings, ACutStepBelowADamagedRowIsNotGivenToTheJobAboveThat) {
  constexpr std::string_view kTable =
      "       JobID    JobName      State \n"
      "------------ ---------- ---------- \n"
      "16325776_17         fit  COMPLETED \n"
      "16325776_1+7        fit  COMPLETED \n"
      "16325776_17+     extern  COMPLETED \n";
  ExpectSameInChunksOfAnySize(kTable);
}

TEST(FuzzFindings, LinesAboveAHeaderAreItsTitleWhereverTheInputIsCut) {
  constexpr std::string_view kDump = "JobID|\n1|\nreport\n4th\nJobID|\n2|\n";
  EXPECT_THAT(Parsed(kDump).rejections, ::testing::IsEmpty());
  ExpectSameInChunksOfAnySize(kDump);
  ExpectSameInChunksOfAnySize("State|JobID\nFAILED|1\nreport\nlost|2.x\nState|JobID\nFAILED|3\n");
}

TEST(FuzzFindings, AnotherEventOfLsfEndsNoPartWhereverTheInputIsCut) {
  ExpectSameInChunksOfAnySize(
      "\"JOB_FINISH\" \"5.1\"\n\n\nx\nAccount|ParName\na|b\n\"JOB_NEW\" \"7.06\" 1\nc|d\nJobID|State\n1|FAILED\n");
}

TEST(FuzzFindings, ADumpAsWideAsTheAssociationsAboveItIsRead) {
  EXPECT_EQ(Parsed("Account|ParName\na|b\nJobID|State\n1|FAILED\n").records.size(), 1);
}

}  // namespace
}  // namespace effarchive::testing
