// The typed tables that results travel in, from a query to whichever format renders them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/number.h"
#include "base/text.h"

namespace effarchive {

enum class Unit : std::uint8_t {
  kText,
  kState,    // Text: a state's name.
  kCount,    // Whole things; people get thousands separators.
  kCode,     // A whole number that is a label, such as an exit code.
  kNumber,   // Any other quantity, such as a load.
  kHours,    // Core-hours and the like.
  kSeconds,  // A duration.
  kBytes,
  kPercent,  // From 0 to 100, or beyond.
  kStamp,    // Wall time in the archive's zone: see Zone.
  kDate,     // The same, where only the day matters.
  kMonth,    // The same, where only the month matters.
};

// Which values are good, for the formats that have colour.
enum class Ideal : std::uint8_t {
  kNone,
  kHigh,      // CPU and GPU use: poor under 20, good over 80.
  kHeadroom,  // Memory and time: poor under 20 or over 90, good from 60 to 90.
  kBlank,     // For a column of alerts: any text in it is poor.
};

// Whom a text could give away. An anonymous result has pseudonyms for all but the public ones.
enum class Privacy : std::uint8_t { kPublic, kUser, kContact, kJob };

// std::monostate is unknown.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string>;
using Row = std::vector<Cell>;

inline Cell ToCell(Number number) { return number ? Cell(*number) : Cell(); }
inline Cell ToCell(Real real) { return real ? Cell(*real) : Cell(); }
inline Cell ToCell(std::string_view text) { return text.empty() ? Cell() : Cell(std::string(text)); }
inline Cell ToCell(Text text) { return ToCell(text.view()); }
template <std::same_as<Cell> Same>
Cell ToCell(Same cell) {
  return cell;
}
// As `cell = ToCell(value)`, but a text goes into the memory of the one before.
template <class Value>
void Assign(Cell& cell, const Value& value) {
  if constexpr (std::is_same_v<Value, Text>) {
    Assign(cell, value.view());
  } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
    auto* text = std::get_if<std::string>(&cell);
    text && !value.empty() ? void(*text = value) : void(cell = ToCell(std::string_view(value)));
  } else if constexpr (std::is_same_v<Value, Cell>) {
    cell = value;
  } else {
    value ? void(cell = *value) : void(cell = std::monostate());
  }
}
inline bool IsKnown(const Cell& cell) { return cell.index() != 0; }

// Unknown for a text.
inline Real AsReal(const Cell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&cell)) return *real;
  return std::nullopt;
}

// Empty for anything but a text.
inline std::string_view TextOf(const Cell& cell) {
  const auto* text = std::get_if<std::string>(&cell);
  return text ? std::string_view(*text) : std::string_view();
}

struct Heading {
  std::string name;   // For programs: `cpu_eff`.
  std::string title;  // For people: `CPU eff`.
  Unit unit = Unit::kText;
  Ideal ideal = Ideal::kNone;
  int drop_order = 0;      // Where a terminal is too narrow, the highest goes first. Columns with 0 always stay.
  bool has_bar = false;    // Each value is also drawn, against the largest of the column.
  bool is_change = false;  // People are shown its sign.
  // The section whose table has the rows behind this cell: those that agree with this row in this column and in the
  // text columns before it. A page makes the cell a link to them.
  std::string details;
  Privacy privacy = Privacy::kPublic;
  bool is_code = false;     // Its texts are lines to paste.
  bool can_be_new = false;  // It is a change, and people read "new" from kChangeThatIsNew on.
};

inline constexpr double kChangeThatIsNew = 1000;

using RowVisitor = std::function<void(std::span<const Cell> row)>;

struct Table {
  std::string title;
  std::vector<Heading> headings;
  std::vector<Row> rows;
  Row total;         // Only for people. Empty if there is none.
  std::string name;  // Its key in JSON, needed only where its section holds other tables or facts.
  // Makes further rows, where they may be too many to hold. Only the formats for programs ask for them.
  std::function<void(const RowVisitor& visit)> make_more_rows = {};

  void ForEachRow(const RowVisitor& visit) const {
    for (const Row& row : rows) visit(row);
    if (make_more_rows) make_more_rows(visit);
  }
};

// No one reads further, and browsers stall.
inline constexpr std::size_t kMostRowsForPeople = 10'000;

// Takes a table row by row, so that a million jobs need not be in memory at once.
class TableSink {
 public:
  virtual ~TableSink() = default;
  virtual void Begin(std::string_view title, std::span<const Heading> headings) = 0;
  virtual void Add(std::span<const Cell> row) = 0;
  virtual void End(std::span<const Cell> total) = 0;
  // Before End: a sentence to stand below the table, where the format has room for one.
  virtual void Note(std::string_view /*text*/) {}

  // Rows that one thread prepares while other threads prepare theirs. A format that can, renders them meanwhile.
  class Batch {
   public:
    virtual ~Batch() = default;
    virtual void Add(std::span<const Cell> row) = 0;
    // In place of the sink's Add, on one thread at a time.
    virtual void Flush() = 0;
  };
  // After Begin, on any thread.
  virtual std::unique_ptr<Batch> NewBatch();

  void Write(const Table& table) {
    Begin(table.title, table.headings);
    table.ForEachRow([this](std::span<const Cell> row) { Add(row); });
    End(table.total);
  }
};

struct TableCollector : TableSink {
  Table table;

  void Begin(std::string_view title, std::span<const Heading> headings) override {
    table = {std::string(title), {headings.begin(), headings.end()}};
  }
  void Add(std::span<const Cell> row) override { table.rows.emplace_back(row.begin(), row.end()); }
  void End(std::span<const Cell> total) override { table.total.assign(total.begin(), total.end()); }
};

}  // namespace effarchive
