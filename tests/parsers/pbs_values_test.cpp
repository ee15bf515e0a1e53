#include "parsers/expectations.h"
#include "parsers/pbs/resources.h"
#include "parsers/pbs/states.h"
#include "parsers/pbs/values.h"

namespace effarchive {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;

TEST(PbsValues, IdsLoseTheirServer) {
  EXPECT_EQ(ParsePbsId("123.head.example.org"), JobId{.number = 123});
  EXPECT_EQ(ParsePbsId("0"), JobId{.number = 0});
  const JobId task{.number = 123, .form = IdForm::kPbsArrayTask, .index = 4};
  EXPECT_EQ(ParsePbsId("123[4].head"), task);
  EXPECT_EQ(ParsePbsId("123-4.head"), task);
  EXPECT_TRUE(IsArrayParent(ParsePbsId("123[].head").value_or(task)));
  for (const char* text : {"", "R123.head", "123[4", "12345*", "2025-03-03"}) EXPECT_FALSE(ParsePbsId(text)) << text;
}

TEST(PbsValues, SizesMayBeInWords) {
  EXPECT_EQ(ParsePbsSize("3500kb"), 3500 * kKiB);
  EXPECT_EQ(ParsePbsSize("2MW"), 16 * kMiB);
  EXPECT_EQ(ParsePbsSize("30"), 30);
  EXPECT_FALSE(ParsePbsSize("w"));
}

TEST(PbsValues, DurationsHaveOneToFourParts) {
  EXPECT_EQ(ParsePbsDuration("12722"), 12722);
  EXPECT_EQ(ParsePbsDuration("30:00"), 1800);
  EXPECT_EQ(ParsePbsDuration("45023:39:07"), 162'085'147);
  EXPECT_EQ(ParsePbsDuration("2:01:00:00"), 49 * kHour);
  for (const char* text : {"", "181:23:5", "1234:23:", "2044:14*", "1:2:3:4:5"}) EXPECT_FALSE(ParsePbsDuration(text));
}

TEST(PbsResources, ACountMultipliesItsPart) {
  EXPECT_THAT(ParseSelect("2:ncpus=48:mpiprocs=4:mem=32gb+ncpus=4:ngpus=1"), FieldsAre(3, 100, 1, 64 * kGiB));
  EXPECT_THAT(ParseNodes("2:ppn=8:gpus=1:avx+n07:ppn=4+n08#excl"), FieldsAre(4, 21, 2, Number()));
  EXPECT_THAT(ParseTaskRequest("-L tasks=2:lprocs=8:memory=4gb -L tasks=1"),
              FieldsAre(Number(), 17, Number(), 8 * kGiB));
  EXPECT_EQ(ParseExecVnode("(n1[0]:ncpus=11:mem=9kb+n1[1]:ncpus=13+n1[2]:mem=1kb)+(n2:ncpus=24)").cpus, 48);
}

TEST(PbsResources, WhatARequestLeavesOpenIsUnknown) {
  EXPECT_FALSE(ParseSelect("40").cpus);
  EXPECT_FALSE(ParseNodes("1pn=4").cpus);
  EXPECT_FALSE(ParseTaskRequest("-L tasks=1:lprocs=all").cpus);
}

TEST(PbsResources, SlotsAreCountedInEveryDialect) {
  EXPECT_EQ(CountSlots("n1/0+n1/1+n2/7"), 3);
  EXPECT_EQ(CountSlots("n1/0-3,8+n2/0-7"), 13);
  EXPECT_EQ(CountSlots("n1/2*16+n2/0"), 17);
  for (const char* text : {"", "n1/0*0+n2/0*8", "n1/0+n2", "n1/7-3"}) EXPECT_FALSE(CountSlots(text)) << text;
}

TEST(PbsResources, HostsAreListedOnceInTheirOwnOrder) {
  std::vector<std::string_view> hosts;
  ListHosts("n2/0+n2/1+n1/0+n2/2+n3/0+n1/1", hosts);
  EXPECT_THAT(hosts, ElementsAre("n2", "n1", "n3"));
}

TEST(PbsStates, NegativeStatusesDifferByDialect) {
  EXPECT_EQ(JudgeEnding({.is_pro = true, .exit_status = -11}), State::kRequeued);
  EXPECT_EQ(JudgeEnding({.is_pro = false, .exit_status = -11}), State::kTimeout);
  EXPECT_EQ(JudgeEnding({.is_pro = true, .exit_status = -27}), State::kOutOfMemory);
  EXPECT_EQ(JudgeEnding({.is_pro = false, .exit_status = -10}), State::kOutOfMemory);
  EXPECT_EQ(JudgeEnding({.is_pro = true, .exit_status = -14}), State::kNodeFail);
  EXPECT_EQ(JudgeEnding({.is_pro = true, .exit_status = -1}), State::kFailed);
}

TEST(PbsStates, ALimitBeatsADeletionWhichBeatsTheStatus) {
  EXPECT_EQ(JudgeEnding({.never_started = true, .exit_status = 0}), State::kCancelled);
  EXPECT_EQ(JudgeEnding({.reached_time_limit = true, .exit_status = 271}), State::kTimeout);
  EXPECT_EQ(JudgeEnding({.reached_time_limit = true, .exit_status = 0}), State::kCompleted);
  EXPECT_EQ(JudgeEnding({.exit_status = 271}), State::kCancelled);
  EXPECT_EQ(JudgeEnding({.exit_status = -29, .substate = 91}), State::kTimeout);
  EXPECT_EQ(JudgeEnding({.exit_status = 1, .substate = 91}), State::kCancelled);
  EXPECT_EQ(JudgeEnding({.exit_status = 139}), State::kFailed);
  EXPECT_EQ(JudgeEnding({}), State::kUnknown);
}

}  // namespace
}  // namespace effarchive
