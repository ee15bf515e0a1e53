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
  EXPECT_EQ(FormatStamp(ParseSince("2025-03-30", zone)), "2025-03-29T23:00:00");
  EXPECT_EQ(FormatStamp(ParseUntil("2025-03-30", zone)), "2025-03-30T22:00:00");
  EXPECT_EQ(FormatStamp(ParseUntil("2025-03-04T01:56", zone)), "2025-03-04T00:56:00");
  EXPECT_EQ(FormatStamp(ParseUntil("2024", zone)), "2024-12-31T23:00:00");
  EXPECT_EQ(DescribeWindow(ParseMonth("last", zone, *StartOfDay(2025, 1, 15)), zone), "2024-12");
}

TEST(Moments, SpansCountBackFromNow) {
  Zone zone;
  constexpr std::int64_t kNow = 1'000'000'000;
  EXPECT_EQ(ParseSince("7d", zone, kNow), kNow - 7 * kDay);
  EXPECT_EQ(ParseSince("d=4,h=2", zone, kNow), kNow - 4 * kDay - 2 * kHour);
  EXPECT_EQ(ParseSince("now-12hours", zone, kNow), kNow - 12 * kHour);
  for (const char* text : {"", "7", "7x", "18M", "2025-02-30", "03/04/2025", "2025-03-04T25:00"}) {
    EXPECT_THROW(ParseSince(text, zone), Error) << text;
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

TEST(Conditions, AnErrorPointsAtItsToken) {
  EXPECT_THAT([] { ParseCondition("cpu_eff < lots", Zone()); },
              ::testing::ThrowsMessage<Error>(::testing::EndsWith("cpu_eff < lots\n          ^")));
}

}  // namespace
}  // namespace effarchive
