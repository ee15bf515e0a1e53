// Service units, the tree of accounts, budgets, statements, attributes and energy.
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Awards : public ::testing::Test, protected testing::Shell {
 protected:
  using Shell::Run;

  // Each job runs for ten hours. The first has half of them in October.
  void SetUp() override {
    Write(
        "dump",
        "JobID|Cluster|User|Account|Partition|State|Start|End|AllocTRES|ConsumedEnergyRaw|Reservation|WCKey|Reason\n"
        "1|ash|u1|astro|cpu|COMPLETED|2025-10-31T19:00:00|2025-11-01T05:00:00|billing=8,cpu=4,mem=32G,node=1||||None\n"
        "2|ash|u2|optics|gpu|COMPLETED|2025-11-02T00:00:00|2025-11-02T10:00:00|billing=40,cpu=2,gres/"
        "gpu=1,mem=4G,node=1|36000000|course|*laser|Priority\n"
        "3|elm|u1|genes|cpu|COMPLETED|2025-11-03T00:00:00|2025-11-03T10:00:00|billing=1,cpu=1,mem=1G,node=1||||None\n");
    Write("assoc",
          "Cluster|Account|User|Partition|Share\nash|root|||1\nash| root|root||1\nash| science|||1\nash|  physics|||1\n"
          "ash|   astro|||1\nash|    astro|u1||1\nash|   optics|||1\nash|  genes|||1\n");
    Out("effarchive ingest dump assoc");
  }

  std::string Lines(const std::string& words, const std::string& settings = "") const {
    return Out("effarchive " + words + " --config " + Write("site.toml", settings) + " --format csv | sed 1d");
  }
  std::string Balances(const std::string& rows, const std::string& options = "") const {
    Write("awards.csv", "account,cluster,amount,unit,start,end\n" + rows);
    return Out("effarchive budgets awards.csv --format csv " + options + " | sed 1d | cut -d, -f1-6 | sort");
  }
};

TEST_F(Awards, ServiceUnitsAreSlurmsBillingOrTheSitesFormula) {
  const std::string units = "jobs --columns service_units";
  EXPECT_EQ(Lines(units), "80\n400\n10\n");
  EXPECT_EQ(
      Lines(units,
            "[service_units]\nper_core_hour = 1\nper_gib_hour = 0.5\n[partitions.gpu.service_units]\nper_gpu_hour = 9"),
      "200\n130\n15\n");
  EXPECT_EQ(Lines(units, "[clusters.ash.service_units]\nper_core_hour = 1\nper_gib_hour = 0.5\ncombine = 'max'"),
            "160\n20\n10\n");
}

TEST_F(Awards, TheTreeHasAnyDepthFromAListingOrTheSettings) {
  EXPECT_EQ(Lines("report --by level2 --sort level2 --columns level2,service_units"), "genes,10\nphysics,480\n");
  EXPECT_EQ(Lines("jobs --department physics --columns department"), "physics\nphysics\n");
  EXPECT_EQ(Lines("report --by level1 --sort level1 --columns level1,jobs",
                  "[departments]\nall = ['life']\nlife = ['genes']"),
            "all,1\nscience,2\n");
  Write("named", "Account|User|Par Name\ngenes||medicine\n");
  Out("effarchive ingest named --cluster elm && effarchive merge effarchive.db --archive merged.db");
  EXPECT_EQ(Lines("jobs 3 --columns department --archive merged.db"), "medicine\n");
  EXPECT_THAT(Run("printf 'Account|User|Share\\nroot||1\\na||1\\n' | effarchive ingest -").err,
              HasSubstr("assoc tree -P"));
}

TEST_F(Awards, CoverTheAccountsBelowOnTheirClusterWithTheirTopUps) {
  const std::string rows =
      "Science,,1000,SU,2025-10,2025-12\nphysics,ash,100,core-hours,2025-10,2025-12\n"
      "science,elm,50,billing hours,2025-10,2025-12\nphysics,ash,25,core-hours,2025-11-02,2025-12\n";
  EXPECT_EQ(
      Balances(rows),
      "Science,,service_units,1000,490,510\nScience,elm,service_units,50,10,40\nphysics,ash,core_hours,125,60,65\n");
  EXPECT_EQ(Balances(rows, "--month 2025-10 --account physics"), "physics,ash,core_hours,100,20,80\n");
}

TEST_F(Awards, AFilterChoosesRowsAndNeverChangesABalance) {
  const std::string rows = "physics,,100,core-hours,2025-10,2025-12\ngenes,,100,core-hours,2025-10,2025-12\n";
  for (const char* filter : {"--user u2", "--partition gpu", "--department physics"})
    EXPECT_EQ(Balances(rows, filter), "physics,,core_hours,100,60,40\n") << filter;
  Out("effarchive review --month 2025-11 --budgets awards.csv --user u2");
  EXPECT_THAT(Read("review/review.html"), HasSubstr(R"(data-value="60">60.0</td><td data-value="40">)"));
}

TEST_F(Awards, AColumnThatIsPassedOverOrAUnitThatIsAssumedIsNamed) {
  Write("awards.csv", "account,budget,start,end,partition,notes\nastro,5,2025-10,2025-12,gpu,hello\n");
  EXPECT_THAT(Run("effarchive budgets awards.csv").err,
              AllOf(HasSubstr("'partition' is passed over"), HasSubstr("read as core-hours"), Not(HasSubstr("notes"))));
}

TEST_F(Awards, AStatementAddsUpToTheReport) {
  const std::string rates = "[rates]\nper_core_hour = 2";
  EXPECT_EQ(
      Lines("jobs --month 2025-11 --columns core_hours,window_core_hours,window_service_units,window_cost", rates),
      "40,20,40,40\n20,20,400,40\n10,10,10,20\n");
  EXPECT_EQ(Lines("report --by all --month 2025-11 --columns core_hours,service_units,cost", rates), "50,450,100\n");
  EXPECT_THAT(Out("effarchive jobs --statement --month 2025-11 --config site.toml"),
              ::testing::ContainsRegex("\nTotal +50.0 +10.0 +450 +100.00\n"));
}

TEST_F(Awards, EnergyIsMeasuredOrEstimatedAndNeverGuessed) {
  const std::string words = "report --by all --columns energy_kwh,co2_kg,energy_estimated,energy_coverage";
  EXPECT_THAT(Lines(words), ::testing::StartsWith("10,,0,28.57"));
  EXPECT_EQ(Lines(words, "[energy]\nwatts_per_core = 200\npue = 1.5\nco2_grams_per_kwh = 100"), "30,3,50,100\n");
}

TEST_F(Awards, AttributesAreKeysAndTheUsageReportNamesNoOne) {
  Write("accounts.csv", "Our projects\nAccount;Funder;PI\nPhysics;Council;u2\ngenes;Trust;u1\n");
  Write("users.csv", "login,institution,funder\nu1,College,Self\n");
  const std::string settings = "[attributes]\naccounts = 'accounts.csv'\nusers = 'users.csv'";
  EXPECT_EQ(Lines("report --by funder --sort funder --columns funder,core_hours", settings), "Council,60\nTrust,10\n");
  EXPECT_EQ(Lines("report --by user_funder --sort core_hours --columns user_funder,core_hours", settings),
            "Self,50\n,20\n");
  EXPECT_THAT(Out("effarchive review --year 2025 --usage --config site.toml && cat review/usage.html && unzip -p "
                  "review/usage.xlsx"),
              AllOf(HasSubstr(">Council<"), HasSubstr(">College<"),
                    Not(::testing::ContainsRegex(">(u1|u2|astro|optics|genes)<"))));
}

TEST_F(Awards, AUserIsNewInThePeriodOfTheirFirstJob) {
  EXPECT_EQ(Lines("report --by month --sort month --columns users,new_users"), "1,1\n2,1\n");
  EXPECT_EQ(Lines("report --by all --cluster elm --columns new_users"), "0\n");
}

TEST_F(Awards, SqlHasPercentilesAndTheNewColumns) {
  EXPECT_EQ(Lines("sql 'SELECT median(cpus), percentile(cpus, 75), median(wait_s) FROM jobs'"), "2,3,\n");
  EXPECT_EQ(Run("effarchive sql 'SELECT percentile(cpus, 101) FROM jobs'").status, 2);
  EXPECT_EQ(Lines("jobs --columns reservation,wckey,reason"), ",,\ncourse,laser,Priority\n,,\n");
}

}  // namespace
}  // namespace effarchive
