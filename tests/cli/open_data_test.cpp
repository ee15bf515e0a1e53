// The commands `sql` and `export`.

#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

class OpenData : public ::testing::Test, public testing::Shell {
 protected:
  // The ids lie in three segments.
  OpenData() {
    Write("dump",
          "JobID|User|JobName|State|Submit|Start|Elapsed|AllocCPUS|TotalCPU|MaxRSS\n"
          "7|u0001|=x|REQUEUED|2025-01-01T00:00:00|2025-01-01T00:00:00|00:01:00|2|00:30.500|\n"
          "7.batch||batch|FAILED||2025-01-01T00:00:00|00:01:00|2|00:30.500|1G\n"
          "7|u0001|=x|COMPLETED|2025-01-01T00:02:00|2025-01-01T00:02:00|00:01:00|2|01:00.000|\n"
          "7.batch||batch|COMPLETED||2025-01-01T00:02:00|00:01:00|2|01:00.000|2G\n"
          "90000_1|u0002|scan|COMPLETED|2025-02-01T00:00:00|2025-02-01T00:00:00|01:00:00|1|30:00.000|\n"
          "90000_1.10||fold|COMPLETED||2025-02-01T00:00:00|00:30:00|1|20:00.000|1M\n"
          "90000_1.2||fold|COMPLETED||2025-02-01T00:00:00|00:30:00|1|10:00.000|1M\n"
          "500000|u0002|wait|PENDING|2025-02-02T00:00:00|Unknown|00:00:00|1|00:00:00|\n");
    Out("effarchive ingest dump");
  }

  std::string Sql(const std::string& query, const std::string& options = "") const {
    Write("query", query);
    return Out("effarchive sql - --format csv " + options + " <query");
  }

  std::string Refusal(const std::string& command) const {
    const testing::Ran ran = Shell::Run(command);
    EXPECT_EQ(ran.status, 2) << command;
    return ran.err;
  }
};

TEST_F(OpenData, JobsHasWhatTheListingHas) {
  EXPECT_EQ(Sql("SELECT * FROM jobs"), Out("effarchive jobs --columns all --format csv"));
  EXPECT_EQ(Out("effarchive export"), Sql("SELECT * FROM jobs"));
  EXPECT_EQ(Out("effarchive export steps"), Sql("SELECT * FROM steps"));
}

TEST_F(OpenData, UnknownIsNullAndStampsAreDates) {
  EXPECT_EQ(Sql("SELECT count(*) n, count(cpu_s) known, sum(cpu_s) s FROM jobs"), "n,known,s\n3,2,1890.500\n");
  EXPECT_EQ(Sql("SELECT date(start, '+1 day') d, elapsed_s / 240 e FROM jobs WHERE start < '2025-02'"),
            "d,e\n2025-01-02,0.500\n");
}

TEST_F(OpenData, StepsJoinTheirJobs) {
  EXPECT_EQ(Sql("SELECT user, attempt, step, steps.cpu_s, jobs.cpu_s FROM jobs JOIN steps USING (job_id, submit)"),
            "user,attempt,step,cpu_s,cpu_s_2\n"
            "u0001,1,batch,30.500,90.500\nu0001,2,batch,60,90.500\nu0002,1,2,600,1800\nu0002,1,10,1200,1800\n");
  EXPECT_EQ(Sql("SELECT (SELECT count(*) FROM steps s WHERE s.job_id = j.job_id) n FROM jobs j"), "n\n2\n2\n0\n");
  EXPECT_EQ(Sql("SELECT count(*) n FROM jobs a, jobs b WHERE a.user = b.user"), "n\n5\n");
}

TEST_F(OpenData, LookingUpAnIdFindsWhatAScanDoes) {
  for (const std::string test : {"= 7", "= '90000_1'", "= 90000", "IN ('500000', 'x', NULL, '7', '123456789')"}) {
    EXPECT_EQ(
        Sql("SELECT job_id FROM jobs WHERE job_id " + test + " ORDER BY 1"),
        Sql("WITH t AS MATERIALIZED (SELECT job_id FROM jobs) SELECT * FROM t WHERE job_id " + test + " ORDER BY 1"));
  }
  EXPECT_EQ(Sql("SELECT count(*) n FROM steps WHERE job_id = '7' OR job_id = 7 OR job_id = '90000_1'"), "n\n4\n");
}

TEST_F(OpenData, FiltersChooseJobsWithTheirSteps) {
  const std::string counts = "SELECT (SELECT count(*) FROM jobs) j, group_concat(step) s FROM steps";
  EXPECT_EQ(Sql(counts, "-u u0002"), "j,s\n2,\"2,10\"\n");
  EXPECT_EQ(Sql(counts, "--month 2025-01"), "j,s\n1,\"batch,batch\"\n");
}

TEST_F(OpenData, ColumnsKeepTheirUnitsForPeople) {
  EXPECT_THAT(Out("effarchive sql 'SELECT mem_peak_bytes, cpu_eff FROM jobs LIMIT 1'"),
              ::testing::ContainsRegex("2.0 GiB +37.7%"));
  EXPECT_EQ(Sql("SELECT cpus AS start FROM jobs LIMIT 1"), "start\n2\n");
}

TEST_F(OpenData, AUnionTakesNoUnitFromOneOfItsSides) {
  EXPECT_EQ(Out("effarchive sql --format csv 'SELECT submit FROM jobs WHERE 0 UNION ALL SELECT 5'"), "submit\n5\n");
  EXPECT_EQ(Sql("SELECT * FROM (SELECT cpus AS start FROM jobs EXCEPT SELECT start FROM jobs)"), "start\n1\n2\n");
  EXPECT_EQ(Sql("SELECT start FROM jobs WHERE user IN ('(', 'it''s') /**/UnIoN SELECT 5"), "start\n5\n");
}

TEST_F(OpenData, OnlyAUnionThatGivesRowsCostsTheUnits) {
  for (const std::string rest : {"WHERE user <> 'a ''union'' b'", "AS reunion", "AS \"union\"", "AS [union]",
                                 "-- union", "/* union */", "WHERE cpus IN /**/ (SELECT (1) UNION SELECT 2)",
                                 "WHERE EXISTS (SELECT 1 UNION SELECT 2)", "EXCEPT SELECT 5"}) {
    Write("query", "SELECT mem_peak_bytes FROM jobs " + rest);
    EXPECT_THAT(Out("effarchive sql - <query"), HasSubstr("2.0 GiB")) << rest;
  }
}

TEST_F(OpenData, NoPartOfAQueryIsSilentlyDropped) {
  EXPECT_EQ(Sql("\uFEFFSELECT count(*) n FROM jobs -- some\rWHERE cpus = 2\r"), "n\n1\n");
  EXPECT_THAT(Refusal(R"(printf 'SELECT * FROM jobs\0 WHERE 0' | effarchive sql -)"), HasSubstr("NUL"));
}

TEST_F(OpenData, NothingCanBeWritten) {
  const std::string before = Read("effarchive.db");
  for (const std::string statement : {"DELETE FROM jobs", "CREATE TABLE t (x)", "ATTACH 'made' AS m",
                                      "VACUUM INTO 'made'", "SELECT 1; DROP TABLE jobs", ""}) {
    EXPECT_THAT(Refusal("effarchive sql \"" + statement + "\""), HasSubstr("SQL: "));
  }
  EXPECT_FALSE(std::filesystem::exists(folder() / "made"));
  EXPECT_EQ(Read("effarchive.db"), before);
}

TEST_F(OpenData, NoOutputOverwritesAnArchive) {
  Out("cp effarchive.db other.db");
  for (const std::string command :
       {"export -o ./effarchive.db", "export -o other.db", "baseline dump -u u0001 --allow-failed -o effarchive.db",
        "check dump --max jobs=9 --junit effarchive.db"}) {
    EXPECT_THAT(Refusal("effarchive " + command), HasSubstr(".db is an archive")) << command;
  }
  EXPECT_TRUE(Read("effarchive.db") == Read("other.db"));
  Out("effarchive export -o jobs.db && effarchive export -o jobs.db");
}

TEST_F(OpenData, AMistakeIsNamedAndLeavesNoFile) {
  EXPECT_THAT(Refusal(R"(effarchive sql 'SELECT "cpu_ef" FROM jobs' -o out.csv)"), HasSubstr("did you mean 'cpu_eff'"));
  EXPECT_THAT(Refusal("effarchive export step"), HasSubstr("did you mean 'steps'"));
  EXPECT_THAT(Refusal("effarchive export jobs steps -o out.csv"), HasSubstr("one table"));
  EXPECT_FALSE(std::filesystem::exists(folder() / "out.csv"));
}

TEST_F(OpenData, AFolderTakesBothTables) {
  EXPECT_EQ(Out("effarchive export --format jsonl -o out/ && cd out && grep -c '^{' *"),
            "jobs.jsonl:3\nsteps.jsonl:4\n");
}

TEST_F(OpenData, AwkwardNamesStayHarmlessText) {
  Write("awkward", "JobID|State|JobName\n8|FAILED|=caf\xE9\x1B[2J\n");
  Out("effarchive ingest awkward");
  EXPECT_EQ(Sql("SELECT name AS '@n' FROM jobs WHERE job_id = '8'"), "'@n\n'=caf\uFFFD␛[2J\n");
  EXPECT_THAT(Out("effarchive export"), HasSubstr(",'=caf\uFFFD␛[2J,"));
  EXPECT_THAT(Out("effarchive export --format jsonl"), HasSubstr("\"=caf\uFFFD\\u001b[2J\""));
  Out("effarchive export -o jobs.sqlite");
  Write("read.py",
        "import sqlite3\n"
        "print(ascii(*sqlite3.connect('jobs.sqlite').execute('SELECT name FROM jobs WHERE job_id = 8')))\n");
  EXPECT_EQ(Out("python3 read.py"), "('=caf\\ufffd\\x1b[2J',)\n");
}

TEST_F(OpenData, TheSqliteFileIsOrdinaryAndTyped) {
  Write("jobs.sqlite", "an older export");
  Out("effarchive export -o jobs.sqlite");
  Write("read.py",
        "import sqlite3\n"
        "database = sqlite3.connect('jobs.sqlite')\n"
        "print(*database.execute('SELECT job_id, name, cpus, cpu_s, start, gpus FROM jobs LIMIT 1'))\n"
        "print(*database.execute('SELECT count(*) FROM steps'))\n");
  EXPECT_EQ(Out("python3 read.py"), "('7', '=x', 2, 90.5, '2025-01-01T00:00:00', None)\n(4,)\n");
}

}  // namespace
}  // namespace effarchive
