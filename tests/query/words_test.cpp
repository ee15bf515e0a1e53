// What users type to select jobs.
#include <gmock/gmock.h>

#include "base/calendar.h"
#include "base/error.h"
#include "query/filter/condition.h"
#include "query/filter/moments.h"

namespace effarchive {
namespace {

TEST(Moments, ADateIncludesItsDayInTheArchivesZone) {
  Zone zone("Europe/Oslo");
  EXPECT_EQ(FormatStamp(ParseSpan("2025-03-30", zone).since), "2025-03-29T23:00:00");
  EXPECT_EQ(FormatStamp(ParseSpan("2025-03-30", zone).until), "2025-03-30T22:00:00");
  EXPECT_EQ(FormatStamp(ParseSpan("2025-03-04T01:56", zone).until), "2025-03-04T00:56:00");
  EXPECT_EQ(FormatStamp(ParseSpan("2024", zone).until), "2024-12-31T23:00:00");
  EXPECT_EQ(DescribeWindow(ParseMonth("last", zone, *StartOfDay(2025, 1, 15)), zone), "2024-12");
}

TEST(Moments, SpansCountBackFromNow) {
  Zone zone;
  constexpr std::int64_t kNow = 1'000'000'000;
  EXPECT_EQ(ParseSpan("7d", zone, kNow).since, kNow - 7 * kDay);
  EXPECT_EQ(ParseSpan("d=4,h=2", zone, kNow).since, kNow - 4 * kDay - 2 * kHour);
  EXPECT_EQ(ParseSpan("now-12hours", zone, kNow).since, kNow - 12 * kHour);
  for (const char* text : {"", "7", "7x", "18M", "2025-02-30", "03/04/2025", "2025-03-04T25:00", "2025-", "2025-03-",
                           "2025-13", "2025-03-04T12", "2025-03-04T12:00 PST", "2025-03-04T12:00+01"}) {
    EXPECT_THROW(ParseSpan(text, zone), Error) << text;
  }
}

TEST(Conditions, QuantitiesTakeTheirColumnsUnits) {
  EXPECT_EQ(ParseQuantity("1.5GiB", Unit::kBytes), 1.5 * kGiB);
  EXPECT_EQ(ParseQuantity("1-02:00:00", Unit::kSeconds), 26 * kHour);
  EXPECT_EQ(ParseQuantity("2-12:00", Unit::kSeconds), 60 * kHour);
  EXPECT_EQ(ParseQuantity("90min", Unit::kSeconds), 5400);
  EXPECT_EQ(ParseQuantity("25%", Unit::kPercent), 25);
  EXPECT_FALSE(ParseQuantity("2h", Unit::kBytes));
}

TEST(Conditions, ADateIsAllOfItsDayMonthOrYear) {
  // For jobs that start just before, first in, last in and just after the span, and one that has not started.
  const auto passing = [](const std::string& condition, const char* first, const char* after) {
    Zone zone("Europe/Oslo");
    const Number since = ParseSpan(first, zone).since, until = ParseSpan(after, zone).since;
    std::string marks;
    for (const Number start : {since - 1, since, until - 1, until, Number()}) {
      marks += ParseCondition(condition, zone).holds({.start = start}) ? 'x' : '.';
    }
    return marks;
  };
  for (const auto& [span, first, after] : {std::tuple{"2025-10-26", "2025-10-26T00:00", "2025-10-27T00:00"},
                                           {"2025/10", "2025-10-01T00:00", "2025-11-01T00:00"},
                                           {"2025", "2025-01-01T00:00", "2026-01-01T00:00"},
                                           {"2025-10-26 12:00", "2025-10-26T12:00", "2025-10-26T12:00:01"}}) {
    for (const auto& [sign, marks] :
         {std::pair{"=", ".xx.."}, {"!=", "x..x."}, {"<", "x...."}, {"<=", "xxx.."}, {">", "...x."}, {">=", ".xxx."}}) {
      EXPECT_EQ(passing(std::string("start") + sign + span, first, after), marks) << sign << span;
    }
  }
}

TEST(Conditions, AnErrorPointsAtItsToken) {
  EXPECT_THAT([] { ParseCondition("cpu_eff < lots", Zone()); },
              ::testing::ThrowsMessage<Error>(::testing::EndsWith("cpu_eff < lots\n          ^")));
}

}  // namespace
}  // namespace effarchive
