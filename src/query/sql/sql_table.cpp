#include "query/sql/sql_table.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <map>
#include <memory>
#include <unordered_map>

#include "base/calendar.h"
#include "base/parallel.h"
#include "base/strings.h"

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

// One segment's rows.
class SqlPart {
 public:
  explicit SqlPart(std::vector<Row> rows) : rows_(std::move(rows)) {}

  const std::vector<Row>& rows() const { return rows_; }

  // The first row with this job_id, and the one past its last. The id must be the rows' first cell.
  std::pair<std::size_t, std::size_t> RowsOf(std::string_view job_id) {
    if (spans_.empty()) {
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        spans_.try_emplace(std::get<std::string>(rows_[i].front()), i, i).first->second.second = i + 1;
      }
    }
    const auto found = spans_.find(job_id);
    return found == spans_.end() ? std::pair<std::size_t, std::size_t>() : found->second;
  }

 private:
  std::vector<Row> rows_;
  std::unordered_map<std::string_view, std::pair<std::size_t, std::size_t>> spans_;
};

// Some of a relation's columns. It keeps the segments that it read last, since a join asks for them row by row.
class SqlProjection {
 public:
  // `used` has a bit for each column, the highest also for all that follow.
  SqlProjection(const Relation& relation, std::uint64_t used)
      : relation_(relation), positions_(relation.headings.size()) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < positions_.size(); ++column) {
      positions_[column] = columns.size();
      if ((used >> std::min<std::size_t>(column, 63) & 1) != 0) columns.push_back(column);
    }
    read_ = relation.prepare(columns);
  }

  std::size_t PositionOf(int column) const { return positions_[column]; }

  // `index` counts the relation's segments. While they are asked for in order, each thread reads one of the next.
  std::shared_ptr<SqlPart> Part(std::size_t index) {
    if (index < first_ || index >= first_ + parts_.size()) {
      const std::size_t wanted = index == first_ + parts_.size() ? ThreadCount() : 1;
      std::vector<std::shared_ptr<SqlPart>> parts(std::min(wanted, relation_.segments.size() - index));
      parts_.clear();
      ForEachIndexInParallel(parts.size(), [&](std::size_t i) {
        parts[i] = std::make_shared<SqlPart>(read_(relation_.segments[index + i]));
      });
      parts_ = std::move(parts);
      first_ = index;
    }
    return parts_[index - first_];
  }

 private:
  const Relation& relation_;
  std::vector<std::size_t> positions_;
  Relation::Reader read_;
  std::size_t first_ = 0;
  std::vector<std::shared_ptr<SqlPart>> parts_;
};

struct SqlTable : sqlite3_vtab {
  const Relation& relation;
  std::exception_ptr& failure;
  std::map<std::uint64_t, SqlProjection> projections;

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
    projection_ = &table_.projections.try_emplace(used, table_.relation, used).first->second;
    row_ = end_ = next_part_ = 0;
    last_part_ = table_.relation.segments.size();
    if (job_id == nullptr) {
      SkipEmptyParts();
    } else if (const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(job_id))) {
      StartAtJob(text);
    }
  }

  void Next() {
    ++row_;
    SkipEmptyParts();
  }

  bool IsDone() const { return row_ >= end_; }
  std::int64_t RowId() const { return static_cast<std::int64_t>(next_part_ << 32 | row_); }
  void Read(int column, sqlite3_context* context) const {
    SetSqlResult(context, table_.relation.headings[column].unit, part_->rows()[row_][projection_->PositionOf(column)]);
  }

 private:
  void StartAtJob(std::string_view job_id) {
    const std::vector<SegmentKey>& keys = table_.relation.segments;
    std::string_view digits = job_id;
    const SegmentKey key = SegmentOf(TakeDigits(digits).OrZero());
    const auto found = std::ranges::lower_bound(keys, key);
    if (found == keys.end() || *found != key) return;
    next_part_ = last_part_ = found - keys.begin() + 1;
    part_ = projection_->Part(next_part_ - 1);
    std::tie(row_, end_) = part_->RowsOf(job_id);
  }

  void SkipEmptyParts() {
    while (row_ >= end_ && next_part_ < last_part_) {
      part_.reset();
      part_ = projection_->Part(next_part_++);
      row_ = 0;
      end_ = part_->rows().size();
    }
  }

  SqlTable& table_;
  SqlProjection* projection_ = nullptr;
  std::shared_ptr<SqlPart> part_;
  std::size_t next_part_ = 0, last_part_ = 0, row_ = 0, end_ = 0;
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
  auto table = std::make_unique<SqlTable>(SqlTable{{}, relation, failure, {}});
  const auto destroy = [](void* owned) { const std::unique_ptr<SqlTable> gone(static_cast<SqlTable*>(owned)); };
  return sqlite3_create_module_v2(connection, relation.name.c_str(), &kSqlModule, table.release(), destroy);
}

}  // namespace effarchive
