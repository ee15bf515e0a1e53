#include <fmt/format.h>

#include <vector>

#include "base/unicode.h"
#include "reports/blocks.h"
#include "reports/cells.h"
#include "reports/text/text_table.h"
#include "reports/writer.h"

namespace effarchive {
namespace {

void AppendJsonValue(std::string& out, Unit unit, const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) {
    AppendJsonString(out, *text);
  } else if (!FiniteValue(cell)) {
    out += "null";
  } else {
    if (IsTime(unit)) out += '"';
    AppendPlain(out, unit, cell);
    if (IsTime(unit)) out += '"';
  }
}

// Makes an object of each row of one table.
class JsonRows {
 public:
  JsonRows() = default;
  explicit JsonRows(std::span<const Heading> headings) {
    for (const Heading& heading : headings) {
      members_.push_back({(members_.empty() ? "" : ", ") + JsonString(heading.name) + ": ", heading.unit});
    }
  }

  void Append(std::string& out, std::span<const Cell> row) const {
    out += '{';
    for (std::size_t i = 0; i < row.size(); ++i) {
      out += members_[i].start;
      AppendJsonValue(out, members_[i].unit, row[i]);
    }
    out += '}';
  }

 private:
  struct Member {
    std::string start;
    Unit unit;
  };
  std::vector<Member> members_;
};

class JsonTable : public TextTable {
 public:
  using TextTable::TextTable;

  void Begin(std::string_view /*title*/, std::span<const Heading> headings) override {
    rows_ = JsonRows(headings);
    output_.Write("[");
  }
  void End(std::span<const Cell> /*total*/) override { output_.Write(has_rows_ ? "\n]\n" : "]\n"); }

 private:
  void AppendRow(std::string& out, std::span<const Cell> row) const override { rows_.Append(out += "\n  ", row); }
  std::string_view Separator() const override { return ","; }

  JsonRows rows_;
};

class JsonLinesTable : public TextTable {
 public:
  using TextTable::TextTable;

  void Begin(std::string_view /*title*/, std::span<const Heading> headings) override { rows_ = JsonRows(headings); }
  void End(std::span<const Cell> /*total*/) override {}

 private:
  void AppendRow(std::string& out, std::span<const Cell> row) const override {
    rows_.Append(out, row);
    out += '\n';
  }

  JsonRows rows_;
};

// An array or an object, an item a line.
std::string JsonList(std::string_view brackets, const std::vector<std::string>& items, int depth) {
  if (items.empty()) return std::string(brackets);
  const std::string margin = "\n" + std::string(2 * static_cast<std::size_t>(depth), ' ');
  const std::string separator = "," + margin + "  ";
  return fmt::format("{}{}  {}{}{}", brackets[0], margin, fmt::join(items, separator), margin, brackets[1]);
}

std::string JsonOfTable(const Table& table, int depth) {
  const JsonRows rows(table.headings);
  std::vector<std::string> objects;
  for (const Row& row : table.rows) rows.Append(objects.emplace_back(), row);
  return JsonList("[]", objects, depth);
}

// A section of one table is that table's array, and one of prose alone is an array of strings. Any other is an object
// of its facts, its tables by name, and its prose as "notes".
std::string JsonOfSection(const Section& section) {
  if (const Table* table = SoleTable({&section, 1})) return JsonOfTable(*table, 1);
  std::vector<std::string> members;
  std::vector<std::string> notes;
  for (const Block& block : section.blocks) {
    if (const auto* facts = std::get_if<Facts>(&block)) {
      for (const Fact& fact : facts->facts) {
        AppendJsonValue(members.emplace_back(JsonString(fact.heading.name) + ": "), fact.heading.unit, fact.value);
      }
    } else if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
      notes.push_back(JsonString(paragraph->text));
    } else if (const Table* table = DataOf(block)) {
      members.push_back(JsonString(KeyOf(*table)) + ": " + JsonOfTable(*table, 2));
    }
  }
  if (members.empty()) return JsonList("[]", notes, 1);
  if (!notes.empty()) members.push_back("\"notes\": " + JsonList("[]", notes, 2));
  return JsonList("{}", members, 1);
}

std::string JsonOfDocument(const Document& document) {
  std::vector<std::string> members;
  members.reserve(document.sections.size());
  for (const Section& section : document.sections) {
    members.push_back(JsonString(section.name) + ": " + JsonOfSection(section));
  }
  return JsonList("{}", members, 0);
}

void WriteJsonDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  output.Write(JsonOfDocument(document) + '\n');
}

// A document of one table is that table. Any other is its JSON on one line.
void WriteJsonLinesDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  if (const Table* table = SoleTable(document.sections)) {
    JsonLinesTable(output).Write(*table);
    return;
  }
  std::string json = JsonOfDocument(document);
  std::erase(json, '\n');  // Those within strings are escaped.
  output.Write(json + '\n');
}

}  // namespace

const OutputFormat kJsonFormat{.name = "json",
                               .extension = "json",
                               .open_table = OpenSink<JsonTable>,
                               .write_document = WriteJsonDocument,
                               .has_nesting = true};

const OutputFormat kJsonLinesFormat{.name = "jsonl",
                                    .extension = "jsonl",
                                    .other_extension = "ndjson",
                                    .open_table = OpenSink<JsonLinesTable>,
                                    .write_document = WriteJsonLinesDocument,
                                    .is_for_export = true,
                                    .has_nesting = true};

}  // namespace effarchive
