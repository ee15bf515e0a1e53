// What a review says. That its workbook and its page work, and agree with `report`, is tested in tests/review/.
#include "cli/cluster.h"

namespace effarchive {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class ReviewText : public ClusterTest {
 protected:
  // The page as lines of text, with `|` after each cell.
  std::string Review(const std::string& options, const std::string& pack = "review") const {
    return Out("effarchive review " + options + " && sed -e '/<style>/,/<\\/style>/d' -e '/<script>/,$d' " +
               "-e 's:</td>:|:g' -e 's/<[^>]*>//g' '" + pack + "/review.html'");
  }

  // A job on each of these days of November.
  void IngestDaily(ClusterJob job, int first, int last) {
    std::vector<ClusterJob> jobs;
    for (job.day = first; job.day <= last; ++job.day) jobs.push_back(job);
    Ingest(jobs);
  }
};

TEST_F(ReviewText, AnEmptyMonthSaysSoAndShowsNoFigure) {
  Ingest({{}});
  EXPECT_THAT(Review("--month 2025-06"), AllOf(HasSubstr("no jobs in June 2025, so every figure is unknown"),
                                               HasSubstr("from 2025-11-03"), Not(HasSubstr("0.0"))));
}

TEST_F(ReviewText, MissingDaysAreNamed) {
  IngestDaily({.hours = 1}, 1, 15);
  EXPECT_THAT(Review("--month 2025-11"), AllOf(HasSubstr("no data for 15 of the 30 days (2025-11-16 to 2025-11-30)"),
                                               HasSubstr("no jobs in October 2025 to compare with")));
}

TEST_F(ReviewText, ADumpWithoutStepsIsNotIdle) {
  IngestDaily({.busy_cpus = 0, .peak_gibibytes = 0, .hours = 10}, 1, 30);
  EXPECT_THAT(Review("--month 2025-11"), AllOf(HasSubstr("CPU use was not measured for any job"), HasSubstr("sacct -X"),
                                               HasSubstr("Core-hours wasted--- not measured")));
}

TEST_F(ReviewText, BudgetsSetNeedAgainstWaste) {
  IngestDaily({.account = "wasteful", .hours = 10}, 1, 30);
  IngestDaily({.account = "careful", .busy_cpus = 10, .hours = 10}, 1, 30);
  Write("budgets.csv",
        "account,core_hours,start,end\nWasteful,4000,2025-11-01,2025-12-31\ncareful,2500,2025-11-01,2025-12-31\n"
        "absent,100,2025-11-01,2025-12-31\nlater,100,2026-01,2026-06\n");
  EXPECT_THAT(
      Review("--month 2025-11 --budgets budgets.csv"),
      AllOf(HasSubstr("wasteful|core-hours|runs out early, wasteful|2025-11-01|2025-12-31|4,000|3,000|1,000|75.0%|"
                      "49.2%|100|152.5%|2025-12-11|10.0%|90.0%|"),
            HasSubstr("careful|core-hours|used up, mostly well used|"),
            HasSubstr("absent|core-hours||2025-11-01|2025-12-31|100|0.0|100|"), HasSubstr("|no jobs|"),
            HasSubstr("|not started|")));
}

TEST_F(ReviewText, AMalformedBudgetsFileWritesNothing) {
  Ingest({{}});
  Write("budgets.csv", "account,core_hours,start,end\na,lots,2025-01-01,2025-12-31\n");
  const testing::Ran ran = Run("effarchive review --month 2025-11 --budgets budgets.csv");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("budgets.csv: line 2: 'lots' is not a number"));
  EXPECT_FALSE(std::filesystem::exists(folder() / "review"));
}

TEST_F(ReviewText, StuckJobsAreListedApart) {
  Ingest({{.busy_cpus = 0, .peak_gibibytes = 0, .hours = 500, .state = "RUNNING"},
          {.busy_cpus = 0, .peak_gibibytes = 0, .hours = 2, .day = 23, .state = "RUNNING"}});
  const std::string text = Review("--month 2025-11");
  EXPECT_THAT(text, HasSubstr("include 5,000 core-hours of jobs that are stuck"));
  EXPECT_THAT(text, AllOf(HasSubstr("\n1|a|user_a|"), Not(HasSubstr("\n2|a|user_a|"))));
}

TEST_F(ReviewText, FindingsStayInTheirAccountsPackAndTakePseudonyms) {
  Ingest({{.account = "a"}, {.account = "b", .busy_cpus = 5}});
  EXPECT_THAT(Review("--month 2025-11"), AllOf(HasSubstr("|serial|"), HasSubstr("|low_cpu|")));
  EXPECT_THAT(Review("--month 2025-11 --per-account --anonymize", "review/accounts/a"),
              AllOf(HasSubstr("It kept 1.0 of 10 cores busy"), Not(HasSubstr("low_cpu")), Not(HasSubstr("user_a"))));
}

TEST_F(ReviewText, AnAccountCannotPutItsPackElsewhere) {
  Ingest({{.account = "../up"}});
  EXPECT_THAT(Review("--since 2025-11-01 --per-account", "review/accounts/%2E.%2Fup"),
              HasSubstr("Allocation review of ../up, 2025-11-01 to 2025-11-07"));
}

}  // namespace
}  // namespace effarchive
