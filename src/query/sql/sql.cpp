#include "query/sql/sql.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <array>
#include <memory>

#include "base/error.h"
#include "base/stamps.h"
#include "base/strings.h"
#include "query/sql/percentiles.h"
#include "query/sql/sql_table.h"

namespace effarchive {
namespace {

using SqlStatement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

class SqlSession {
 public:
  SqlSession(const std::filesystem::path& file, std::span<const Relation> relations) : relations_(relations) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(opened);
    Check(status);
    // ATTACH counts as reading, but creates files. A misspelt "column" would be taken for a string.
    sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
    Check(sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr));
    Check(AddPercentileFunctions(opened));
    for (const Relation& relation : relations) Check(AddSqlTable(opened, relation, failure_));
  }

  // Removes the first statement from `text`. Null if there are only blanks and comments.
  SqlStatement Prepare(const char*& text) {
    sqlite3_stmt* prepared = nullptr;
    Check(sqlite3_prepare_v2(connection_.get(), text, -1, &prepared, &text));
    return {prepared, sqlite3_finalize};
  }

  // False after the last row.
  bool Step(const SqlStatement& statement) { return Check(sqlite3_step(statement.get())) == SQLITE_ROW; }
  void Execute(const std::string& script) {
    Check(sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr));
  }

 private:
  int Check(int status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
    throw Explain(sqlite3_errmsg(connection_.get()));
  }

  Error Explain(std::string_view message) const {
    std::vector<std::string_view> tables, columns;
    for (const Relation& relation : relations_) {
      tables.emplace_back(relation.name);
      for (const Heading& heading : relation.headings) {
        if (std::ranges::count(columns, heading.name) == 0) columns.emplace_back(heading.name);
      }
    }
    if (Consume(message, "no such table: ")) return UnknownName("table", message, tables);
    if (std::string_view name = message; Consume(name, "no such column: ")) {
      if (Consume(name, "\""))
        name = name.substr(0, name.find('"'));  // Later versions of SQLite go on with a question.
      name.remove_prefix(name.rfind('.') + 1);
      if (std::ranges::count(columns, name) == 0) return UnknownName("column", name, columns);
    }
    const bool is_at_keyword = Lowercase(message).starts_with(R"(near "group")");
    return Error(fmt::format("SQL: {}", message),
                 is_at_keyword ? R"(write the column of that name in quotes: "group")" : "");
  }

  std::span<const Relation> relations_;
  std::exception_ptr failure_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection_{nullptr, sqlite3_close};
};

// Removes a word, a quoted text, a comment or any one other character.
std::string_view TakeSqlToken(std::string_view& text) {
  constexpr auto kEnclosures = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"'", "'"}, {"\"", "\""}, {"`", "`"}, {"[", "]"}, {"--", "\n"}, {"/*", "*/"}});
  const auto is_of_word = [](char c) { return IsLetter(c) || IsDigit(c) || IsOneOf(c, "_$") || (c & 0x80) != 0; };
  std::size_t size = std::max<std::size_t>(std::ranges::find_if_not(text, is_of_word) - text.begin(), 1);
  for (const auto& [open, close] : kEnclosures) {
    if (text.starts_with(open)) size = std::min(text.find(close, open.size()), text.size()) + close.size();
  }
  const std::string_view token = text.substr(0, size);
  text.remove_prefix(token.size());
  return token;
}

// Of several SELECTs, SQLite gives the origins of only one: the first, or in a subquery the last. So they do not hold
// for the rows of a UNION, nor for those of an EXCEPT or INTERSECT in brackets. What IN and EXISTS test gives no rows.
bool HidesOrigins(std::string_view query) {
  std::vector<bool> brackets;  // For each open one, whether it lies in such a test.
  bool opens_test = false;
  while (!query.empty()) {
    const std::string token = Lowercase(TakeSqlToken(query));
    if (IsBlank(token.front()) || token.starts_with("--") || token.starts_with("/*")) continue;
    const bool is_in_test = !brackets.empty() && brackets.back();
    const bool is_nested_compound = !brackets.empty() && (token == "except" || token == "intersect");
    if (!is_in_test && (token == "union" || is_nested_compound)) return true;
    if (token == "(") brackets.push_back(is_in_test || opens_test);
    if (token == ")" && !brackets.empty()) brackets.pop_back();
    opens_test = token == "in" || token == "exists";
  }
  return false;
}

Row ReadSqlRow(sqlite3_stmt* statement) {
  Row row(sqlite3_column_count(statement));
  for (int i = 0; i < std::ssize(row); ++i) {
    const int type = sqlite3_column_type(statement, i);
    if (type == SQLITE_INTEGER) {
      row[i] = std::int64_t{sqlite3_column_int64(statement, i)};
    } else if (type == SQLITE_FLOAT) {
      row[i] = sqlite3_column_double(statement, i);
    } else if (const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, i))) {
      row[i] = std::string(text, sqlite3_column_bytes(statement, i));
    }
  }
  return row;
}

// A table's column under its own name keeps its unit. That of any other is told from its first values.
Heading HeadingOfResult(sqlite3_stmt* statement, int column, std::span<const Relation> relations,
                        std::span<const Row> sample) {
  const std::string name = sqlite3_column_name(statement, column);
  if (const char* origin = sqlite3_column_origin_name(statement, column); origin != nullptr && origin == name) {
    for (const Relation& relation : relations) {
      const auto known = std::ranges::find(relation.headings, name, &Heading::name);
      if (known != relation.headings.end()) return {.name = name, .unit = known->unit, .ideal = known->ideal};
    }
  }
  Heading heading{.name = name, .unit = Unit::kCode};
  for (const Row& row : sample) {
    if (std::holds_alternative<std::string>(row[column])) return {.name = name};
    if (std::holds_alternative<double>(row[column])) heading.unit = Unit::kNumber;
  }
  return heading;
}

// JSON's readers would keep one of two columns of one name, as a join can give.
void MakeNamesUnique(std::vector<Heading>& headings) {
  for (auto heading = headings.begin(); heading != headings.end(); ++heading) {
    const std::string name = heading->name;
    for (int copy = 2; std::ranges::count(headings.begin(), heading, heading->name, &Heading::name) > 0; ++copy) {
      heading->name = fmt::format("{}_{}", name, copy);
    }
  }
}

}  // namespace

void RunSql(const std::string& query, std::span<const Relation> relations, TableSink& sink) {
  // SQLite would run what stands before it.
  if (query.find('\0') != std::string::npos) throw Error("SQL: the query holds a NUL byte", "save it as UTF-8");
  SqlSession session(":memory:", relations);
  const char* rest = query.c_str();
  const SqlStatement statement = session.Prepare(rest);
  if (!statement || sqlite3_stmt_readonly(statement.get()) == 0 || sqlite3_column_count(statement.get()) == 0) {
    throw Error("SQL: only a query that reads can be run", "try: SELECT * FROM jobs LIMIT 10");
  }
  if (session.Prepare(rest)) throw Error("SQL: only one statement can be run at a time");

  constexpr std::size_t kSampleRows = 1000;
  std::vector<Row> sample;
  bool has_row = session.Step(statement);
  for (; has_row && sample.size() < kSampleRows; has_row = session.Step(statement))
    sample.push_back(ReadSqlRow(statement.get()));
  std::vector<Heading> headings(sqlite3_column_count(statement.get()));
  const auto origins = HidesOrigins(query) ? std::span<const Relation>() : relations;
  for (int i = 0; i < std::ssize(headings); ++i) headings[i] = HeadingOfResult(statement.get(), i, origins, sample);
  MakeNamesUnique(headings);

  StampReader stamps{Zone()};  // Both the text and the cell are in wall time.
  const auto add = [&](Row row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto* text = std::get_if<std::string>(&row[i]);
      if (const Number wall = text && headings[i].unit == Unit::kStamp ? stamps.Read(*text) : Number()) row[i] = *wall;
    }
    sink.Add(row);
  };
  sink.Begin("", headings);
  for (Row& row : sample) add(std::move(row));
  for (; has_row; has_row = session.Step(statement)) add(ReadSqlRow(statement.get()));
  sink.End({});
}

void ExportToSqlite(std::span<const Relation> relations, const std::filesystem::path& file) {
  // The virtual tables take other names, since the ordinary ones would hide them.
  std::vector<Relation> sources(relations.begin(), relations.end());
  for (Relation& source : sources) source.name += "_source";
  SqlSession session(std::filesystem::absolute(file), sources);
  // The caller throws the file away if this fails, so it needs no journal.
  session.Execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  for (const Relation& relation : relations) {
    session.Execute(
        fmt::format("CREATE TABLE {0} {1}; INSERT INTO {0} SELECT * FROM {0}_source; "
                    "CREATE INDEX {0}_by_job_id ON {0} (job_id)",
                    relation.name, SqlColumnsOf(relation)));
  }
  session.Execute("COMMIT");
}

}  // namespace effarchive
