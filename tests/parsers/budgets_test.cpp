#include "parsers/site/budgets.h"

#include <gmock/gmock.h>

#include "base/calendar.h"
#include "base/error.h"
#include "parsers/site/amounts.h"

namespace effarchive {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Budget kPhysicsBudget{"physics", Budget::Resource::kCores, 250'000, *StartOfDay(2025, 10, 1),
                            *StartOfDay(2026, 4, 1)};

std::string BudgetsRefusal(const std::string& text) {
  try {
    ParseBudgets(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Budgets, ReadTheSameHoweverTheyAreSaved) {
  for (const std::string_view text : {
           "account,core_hours,start,end\nphysics,250000,2025-10-01,2026-03-31\n",
           "\uFEFF Awards;;;\r\n;;;\r\nAccount;Core-hours;Start;End\r\nphysics;250.000;01.10.2025;31.03.2026\r\n;;;",
           "Project,Budget (CPU hours),From,To,Notes\n physics ,\"250,000\",10/1/2025,3/31/2026,\"a\nb\"\nTotal,250000",
           "END\tSTART\tACCOUNT\tCORE HOURS\tGPU HOURS\r2026-03\t2025-10\tphysics\t250k\t0\r",
           "sep=;\naccount;amount;unit;start;end\nphysics;250 000;core-hours;1 Oct 2025;2026-03-31 23:59:59\n",
           R"("account", "core_hours" , start, end)"
           "\n"
           R"(physics, "250,000" , Oct 2025, March 2026)",
           "account;core_hours;start;end\nphysics;250\240"
           "000;2025-10;2026-3\nGrand total;250000\n",
           "account,core_hours,start,end\nphysics\u00A0,250000,2025-10-01T00:00:00+02:00,2026-03-31 23:00:00-05:00\n",
           "```csv\naccount,core_hours,start,end\nphysics,250000,2025-10,2026-03\n```\n",
           "account,core_hours,start,end\nphysics,250000,45931,46112\n",
           "account;core_hours;start;end\nphysics;250000;45.931;46112,75\n",
       }) {
    EXPECT_THAT(ParseBudgets(text), ElementsAre(kPhysicsBudget)) << text;
  }
}

TEST(Budgets, ARowMayAwardBothResources) {
  const auto budgets =
      ParseBudgets("account,core-hours,gpu-hours,start,end,PI\nml,10,2,2025-01,2025-12,pi@example.org");
  ASSERT_EQ(budgets.size(), 2);
  EXPECT_EQ(budgets[1].resource, Budget::Resource::kGpus);
  EXPECT_EQ(budgets[1].hours, 2);
  EXPECT_EQ(budgets[1].contact, "pi@example.org");
}

TEST(Budgets, ARowWithinAnothersPeriodIsATopUp) {
  const auto budgets =
      ParseBudgets("account,SU,start,end\na,5,2025-06,2025-12\na,100,2025-01,2025-12\na,7,2026-01,2026-12");
  ASSERT_EQ(budgets.size(), 2);
  EXPECT_EQ(budgets[0].resource, Budget::Resource::kServiceUnits);
  EXPECT_THAT(budgets[0].top_ups, ElementsAre(Budget::TopUp{*StartOfDay(2025, 6, 1), 5}));
  EXPECT_THAT(BudgetsRefusal("account,SU,start,end\na,5,2025-06,2025-12\na,5,2025-06,2025-12"),
              HasSubstr("just this budget"));
}

TEST(Budgets, AFaultIsNamedWithItsLine) {
  const std::string header = "account,core_hours,start,end\n";
  EXPECT_EQ(BudgetsRefusal(header + "\na,lots,2025-01,2025-12"), "line 3: 'lots' is not a number of hours");
  EXPECT_EQ(BudgetsRefusal(header + "a,,2025-01,2025-12"), "line 2: a has no hours");
  EXPECT_THAT(BudgetsRefusal(header + "a,1,25-10-01,26-03-31"), HasSubstr("year first or last"));
  const std::string both = "account,start,end,core_hours,gpu_hours,contact\na,2025-01,2025-12,";
  EXPECT_THAT(BudgetsRefusal(both + "250,000"), HasSubstr("one number or two"));
  EXPECT_THAT(BudgetsRefusal(both + "9000,2,500"), HasSubstr("one number or two"));
  EXPECT_EQ(BudgetsRefusal(both + "250,500"), "accepted");
  EXPECT_THAT(BudgetsRefusal(header + "a,1,01/02/2025,03/04/2025"), HasSubstr("day or month first"));
  EXPECT_THAT(BudgetsRefusal(header + "a,1,2025,2026"), HasSubstr("not a date"));
  EXPECT_THAT(BudgetsRefusal(header + "a,250,000,2025-01,2025-12"), HasSubstr("more cells"));
  EXPECT_THAT(BudgetsRefusal(header + "a,1,2025-06,2025-01"), HasSubstr("ends before"));
  EXPECT_THAT(BudgetsRefusal(header + "a,1,2025-01,2025-06\nA,1,2025-06,2025-09"), HasSubstr("already has"));
  EXPECT_THAT(BudgetsRefusal("account,core_hours,start\n"), HasSubstr("no column 'end'"));
  EXPECT_THAT(BudgetsRefusal(header), HasSubstr("no budget"));
  EXPECT_THAT(BudgetsRefusal(""), HasSubstr("no row of headings"));
}

TEST(Budgets, AmountsInAnotherUnitAreRefused) {
  EXPECT_EQ(BudgetsRefusal("account,Core-hours ('000),start,end\n"),
            "line 1: 'Core-hours ('000)' is not in plain hours");
  for (const std::string unit : {"CPU minutes", "M core-h", "kGPUh", "million core-hours"}) {
    EXPECT_THAT(BudgetsRefusal("account,budget,start,end,unit\na,5,2025-01,2025-12," + unit), HasSubstr("plain hours"));
  }
  EXPECT_EQ(BudgetsRefusal("account,Budget,GPU-hours,start,end\na,5000,20,2025-01,2025-12"),
            "line 2: the column 'Budget' may or may not be core-hours");
}

TEST(Amounts, FollowTheirMarksOrAreRefused) {
  EXPECT_EQ(ParseAmount("1,250,000.5", false), 1'250'000.5);
  EXPECT_EQ(ParseAmount("1.250.000,5", true), 1'250'000.5);
  EXPECT_EQ(ParseAmount("1,5M", true), 1'500'000);
  EXPECT_EQ(ParseAmount("1.250M", false), 1'250'000);
  EXPECT_EQ(ParseAmount("50000.000", false), 50'000);
  EXPECT_EQ(ParseAmount("2.5E+05", false), 250'000);
  EXPECT_THROW(ParseAmount("250.000", false), Error);
  EXPECT_THROW(ParseAmount("250,000", true), Error);
  EXPECT_THROW(ParseAmount("-5", false), Error);
  EXPECT_THROW(ParseAmount("1,2,3", false), Error);
}

}  // namespace
}  // namespace effarchive
