#include <gtest/gtest.h>

#include "base/calendar.h"
#include "base/error.h"
#include "base/quantity.h"
#include "base/zone.h"
#include "model/job_id.h"
#include "support/printers.h"

namespace effarchive {
namespace {

TEST(Number, UnknownSpreadsThroughArithmeticAndLosesToAValue) {
  EXPECT_FALSE(Number() + 1);
  EXPECT_FALSE(Number(INT64_MAX) * 2);
  EXPECT_FALSE(Number(1) / 0);
  EXPECT_EQ(std::max(Number(), Number(-5)), -5);
  EXPECT_EQ(SumKnown(Number(), 3), 3);
  EXPECT_EQ(MinKnown(Number(), 3), 3);
  EXPECT_FALSE(Percent(1, 0));
}

TEST(Text, ComparesByContentAcrossPools) {
  TextPool one;
  TextPool other;
  for (int i = 0; i < 1000; ++i) one.Intern(std::to_string(i));
  EXPECT_EQ(one.Intern("500"), other.Intern("500"));
  EXPECT_EQ(one.size(), 1001);
  EXPECT_LT(other.Intern("a"), one.Intern("b"));
}

TEST(JobId, EveryFormPrintsAsItWasRead) {
  TextPool texts;
  for (const std::string_view shown : {"123", "123_4", "123+1", "123[4]", "123_[1-5,8%2]"}) {
    const std::string with_step = std::string(shown) + ".batch";
    std::string_view rest = with_step;
    EXPECT_EQ(TakeJobId(rest, texts).value().ToString(), shown);
    EXPECT_EQ(rest, ".batch");
  }
}

TEST(State, ReadsCodesPhasesAndCutNames) {
  EXPECT_EQ(ParseState("CANCELLED by 501"), State::kCancelled);
  EXPECT_EQ(ParseState("to"), State::kTimeout);
  EXPECT_EQ(ParseState("COMPLETING"), State::kRunning);
  EXPECT_EQ(ParseCutState("OUT_OF_ME"), State::kOutOfMemory);
  EXPECT_EQ(ParseCutState("RE"), State::kUnknown);
}

TEST(Zone, ARepeatedHourIsReadAsItsFirst) {
  Zone oslo("Europe/Oslo");
  const std::int64_t wall = *StartOfDay(2025, 10, 26) + 2 * kHour + 30 * kMinute;
  EXPECT_EQ(FormatStamp(oslo.ToEpoch(wall)), "2025-10-26T00:30:00");
  EXPECT_EQ(oslo.ToWall(oslo.ToEpoch(wall) + kHour), wall);
  EXPECT_THROW(Zone("Europe/Atlantis").Check(), Error);
}

TEST(Zone, SummerTimeGoesOnAfterTheChangesThatItsFileLists) {
  Zone oslo("Europe/Oslo");
  for (const auto& [month, hours] : {std::pair(7, 2), {12, 1}}) {
    const std::int64_t day = *StartOfDay(2045, month, 1);
    EXPECT_EQ(oslo.ToWall(day), day + hours * kHour);
    EXPECT_EQ(oslo.ToEpoch(day), day - hours * kHour);
  }
}

TEST(Quantity, ReadsWell) {
  EXPECT_EQ(Plural(1200, "job"), "1,200 jobs");
  EXPECT_EQ(FormatDuration(93784), "1-02:03:04");
  EXPECT_EQ(FormatBytes(22.5 * kGiB), "22.5 GiB");
}

TEST(UnknownName, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string_view> known{"account", "user"};
  EXPECT_EQ(UnknownName("key", "acount", known).hint(), "did you mean 'account'?");
  EXPECT_EQ(UnknownName("key", "weather", known).hint(), "choose from: account, user");
}

TEST(Zone, APosixRuleGivesWhatItsNamedZoneDoes) {
  for (const auto& [rule, name] : {std::pair("JST-9", "Asia/Tokyo"), std::pair("<+0545>-5:45", "Asia/Kathmandu"),
                                   std::pair("CET-1CEST,M3.5.0,M10.5.0/3", "Europe/Oslo"),
                                   std::pair("AEST-10AEDT,M10.1.0,M4.1.0/3", "Australia/Sydney")}) {
    Zone posix(rule), named(name);
    for (std::int64_t time = *StartOfDay(2024, 12, 1); time < *StartOfDay(2026, 2, 1); time += kHour) {
      ASSERT_EQ(posix.ToWall(time), named.ToWall(time)) << rule;
      ASSERT_EQ(posix.ToEpoch(time), named.ToEpoch(time)) << rule;
      ASSERT_EQ(posix.RepeatOf(time).has_value(), named.RepeatOf(time).has_value()) << rule;
    }
  }
  for (const char* doubtful : {"CET-1CEST", "UTC+2", "gmt-5", "JST+9", "<x", ""}) {
    EXPECT_THROW(Zone(doubtful).Check(), Error) << doubtful;
  }
}

}  // namespace
}  // namespace effarchive
