#include "query/sql/sql.h"

#include <array>

#include "cli/job_reader.h"
#include "cli/options.h"
#include "system/small_file.h"

namespace effarchive {
namespace {

ExitStatus RunSqlQuery(const Arguments& arguments) {
  const std::string& operand = arguments.operands().front();
  const std::string query = operand == "-" ? ReadSmallFile(operand, /*most_mebibytes=*/8) : operand;
  const JobReader reader(arguments);
  const std::array relations{JobsRelation(reader.source, reader.filter), StepsRelation(reader.source, reader.filter)};
  RunSql(query, relations, *OpenTable(DestinationOf(arguments)));
  reader.TellCaveats(false);
  return kDone;
}

std::string SqlDetails() {
  return "The query is SQLite's SQL, and - reads it from standard input. It can only read. The filters choose\n"
         "the jobs that both tables hold. `jobs` has the columns that `effarchive jobs --help` lists; for those of\n"
         "`steps`, run:\n"
         "  effarchive sql 'PRAGMA table_info(steps)'\n";
}

}  // namespace

Command SqlCommand() {
  return {.name = "sql",
          .operands = "QUERY",
          .summary = "Run an SQL query over the tables jobs and steps",
          .examples = {"effarchive sql 'SELECT partition, count(*), avg(wait_s) / 60 AS minutes FROM jobs GROUP BY 1'",
                       "effarchive sql 'SELECT user, step, s.cpu_s FROM jobs JOIN steps s USING (job_id)' -u u003"},
          .option_groups = {FilterOptions(), SourceOptions(), OutputOptions()},
          .run = RunSqlQuery,
          .details = SqlDetails};
}

}  // namespace effarchive
