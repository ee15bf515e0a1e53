#include "query/sql/sql_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

#include <map>
#include <memory>

#include "base/calendar.h"
#include "base/strings.h"
#include "query/sql/projection.h"

namespace effarchive {
namespace {

std::string_view SqlTypeOf(Unit unit) {
  if (unit == Unit::kText || unit == Unit::kState || unit == Unit::kStamp) return "TEXT";
  return unit == Unit::kCount || unit == Unit::kCode || unit == Unit::kBytes ? "INTEGER" : "REAL";
}

void SetSqlText(sqlite3_context* context, std::string_view text) {
  sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

void SetSqlResult(sqlite3_context* context, Unit unit, const Cell& cell) {
  const auto* whole = std::get_if<std::int64_t>(&cell);
  if (const auto* text = std::get_if<std::string>(&cell)) {
    SetSqlText(context, *text);
  } else if (whole != nullptr && unit == Unit::kStamp) {
    SetSqlText(context, FormatStamp(*whole));
  } else if (whole != nullptr && unit != Unit::kSeconds) {
    sqlite3_result_int64(context, *whole);
  } else if (const Real real = AsReal(cell)) {
    sqlite3_result_double(context, *real);
  }
}

struct SqlTable : sqlite3_vtab {
  SqlTable(const Relation& shown, std::exception_ptr& kept) : sqlite3_vtab{}, relation(shown), failure(kept) {}

  const Relation& relation;
  std::exception_ptr& failure;
  SpillFile rows_by_id{FolderForSpilling(), 32 * kMiB};
  std::map<std::uint64_t, Projection> projections;

  int Guard(auto work) noexcept {
    try {
      work();
      return SQLITE_OK;
    } catch (...) {
      failure = std::current_exception();
      return SQLITE_ERROR;
    }
  }
};

class SqlCursor : public sqlite3_vtab_cursor {
 public:
  explicit SqlCursor(SqlTable& table) : sqlite3_vtab_cursor{&table}, table_(table) {}

  SqlTable& table() { return table_; }

  // At the first of all rows, or of one job's.
  void Start(std::uint64_t used, sqlite3_value* job_id) {
    projection_ = &table_.projections.try_emplace(used, table_.relation, used, table_.rows_by_id).first->second;
    job_id_.reset();
    at_ = {};
    if (job_id == nullptr) {
      at_ = projection_->FirstPageOf(0);
    } else if (const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(job_id))) {
      at_ = projection_->FirstPageWith(job_id_.emplace(text));
    }
    row_ = 0;
    SkipToWantedRow();
  }

  void Next() {
    ++row_;
    SkipToWantedRow();
  }

  bool IsDone() const { return !at_.page; }
  std::int64_t RowId() const { return static_cast<std::int64_t>(at_.segment << 32 | (at_.first_row + row_)); }
  void Read(int column, sqlite3_context* context) const {
    SetSqlResult(context, table_.relation.headings[column].unit, at_.page->rows[row_][projection_->PositionOf(column)]);
  }

 private:
  void SkipToWantedRow() {
    while (at_.page) {
      for (; row_ < at_.page->rows.size(); ++row_) {
        if (!job_id_ || TextOf(at_.page->rows[row_].front()) == *job_id_) return;
      }
      TurnPage();
    }
  }

  void TurnPage() {
    const std::function<RowPage()> next = std::exchange(at_.page, nullptr)->next;
    at_.first_row += std::exchange(row_, 0);
    if (next) {
      at_.page = std::make_shared<RowPage>(next());
    } else if (!job_id_) {
      at_ = projection_->FirstPageOf(at_.segment + 1);
    }
  }

  SqlTable& table_;
  Projection* projection_ = nullptr;
  std::optional<std::string> job_id_;
  Projection::Position at_;
  std::size_t row_ = 0;
};

// The plan's text is the bits of the columns used, and its argument, if it has one, a job_id.
int PlanSqlScan(sqlite3_vtab* /*table*/, sqlite3_index_info* plan) {
  plan->idxStr = sqlite3_mprintf("%llu", plan->colUsed);
  plan->needToFreeIdxStr = 1;
  plan->estimatedRows = 1'000'000;
  for (int i = 0; i < plan->nConstraint; ++i) {
    const auto& constraint = plan->aConstraint[i];
    const bool is_on_id =
        constraint.usable != 0 && constraint.iColumn == 0 && constraint.op == SQLITE_INDEX_CONSTRAINT_EQ;
    if (!is_on_id || !EqualsIgnoringCase(sqlite3_vtab_collation(plan, i), "binary")) continue;
    plan->aConstraintUsage[i].argvIndex = 1;
    plan->estimatedRows = 2;
    break;
  }
  plan->estimatedCost = static_cast<double>(plan->estimatedRows);
  return plan->idxStr == nullptr ? SQLITE_NOMEM : SQLITE_OK;
}

SqlCursor& AsSqlCursor(sqlite3_vtab_cursor* cursor) { return *static_cast<SqlCursor*>(cursor); }

// Each module has one table, which it owns. Without xCreate, the table exists under the module's name.
constexpr sqlite3_module kSqlModule{
    .xConnect =
        [](sqlite3* connection, void* owned, int, const char* const*, sqlite3_vtab** connected, char**) {
          auto* table = static_cast<SqlTable*>(owned);
          *connected = table;
          return sqlite3_declare_vtab(connection, ("CREATE TABLE x" + SqlColumnsOf(table->relation)).c_str());
        },
    .xBestIndex = PlanSqlScan,
    .xDisconnect = [](sqlite3_vtab*) { return SQLITE_OK; },
    .xOpen =
        [](sqlite3_vtab* base, sqlite3_vtab_cursor** opened) {
          auto& table = *static_cast<SqlTable*>(base);
          return table.Guard([&] { *opened = std::make_unique<SqlCursor>(table).release(); });
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
          const std::unique_ptr<SqlCursor> closed(&AsSqlCursor(cursor));
          return SQLITE_OK;
        },
    .xFilter =
        [](sqlite3_vtab_cursor* base, int, const char* used, int count, sqlite3_value** arguments) {
          SqlCursor& cursor = AsSqlCursor(base);
          return cursor.table().Guard([&] { cursor.Start(std::stoull(used), count > 0 ? arguments[0] : nullptr); });
        },
    .xNext =
        [](sqlite3_vtab_cursor* base) {
          SqlCursor& cursor = AsSqlCursor(base);
          return cursor.table().Guard([&] { cursor.Next(); });
        },
    .xEof = [](sqlite3_vtab_cursor* cursor) { return AsSqlCursor(cursor).IsDone() ? 1 : 0; },
    .xColumn =
        [](sqlite3_vtab_cursor* base, sqlite3_context* context, int column) {
          SqlCursor& cursor = AsSqlCursor(base);
          return cursor.table().Guard([&] { cursor.Read(column, context); });
        },
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
          *id = AsSqlCursor(cursor).RowId();
          return SQLITE_OK;
        },
};

}  // namespace

std::string SqlColumnsOf(const Relation& relation) {
  std::vector<std::string> columns;
  columns.reserve(relation.headings.size());
  for (const Heading& heading : relation.headings) {
    columns.push_back(fmt::format("\"{}\" {}", heading.name, SqlTypeOf(heading.unit)));
  }
  return fmt::format("({})", fmt::join(columns, ", "));
}

int AddSqlTable(sqlite3* connection, const Relation& relation, std::exception_ptr& failure) {
  auto table = std::make_unique<SqlTable>(relation, failure);
  const auto destroy = [](void* owned) { const std::unique_ptr<SqlTable> gone(static_cast<SqlTable*>(owned)); };
  return sqlite3_create_module_v2(connection, relation.name.c_str(), &kSqlModule, table.release(), destroy);
}

}  // namespace effarchive
