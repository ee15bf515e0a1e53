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
  } else if (!IsFinite(cell)) {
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

// Writes an array or an object, an item a line. Without a `newline`, the lines run together.
class JsonList {
 public:
  JsonList(Output& output, std::string_view brackets, std::string_view newline, std::size_t depth = 0)
      : output_(output), brackets_(brackets), newline_(newline), depth_(depth) {
    output.buffer() += brackets[0];
  }

  // The item is to be appended to what this returns.
  std::string& Next() {
    output_.FlushIfFull();
    if (std::exchange(has_items_, true)) output_.buffer() += ',';
    return output_.buffer().append(newline_).append(2 * (depth_ + 1), ' ');
  }
  std::string& Next(std::string_view key) { return Next().append(JsonString(key)).append(": "); }
  JsonList Open(std::string_view key, std::string_view brackets) {
    Next(key);
    return {output_, brackets, newline_, depth_ + 1};
  }
  void Close() {
    if (has_items_) output_.buffer().append(newline_).append(2 * depth_, ' ');
    output_.buffer() += brackets_[1];
  }

 private:
  Output& output_;
  std::string_view brackets_, newline_;
  std::size_t depth_;
  bool has_items_ = false;
};

void AddJsonTable(JsonList& object, std::string_view key, const Table& table) {
  const JsonRows rows(table.headings);
  JsonList array = object.Open(key, "[]");
  table.ForEachRow([&](std::span<const Cell> row) { rows.Append(array.Next(), row); });
  array.Close();
}

void AddJsonNotes(JsonList& object, std::string_view key, const Section& section) {
  JsonList array = object.Open(key, "[]");
  for (const Block& block : section.blocks) {
    if (const auto* paragraph = std::get_if<Paragraph>(&block)) array.Next() += JsonString(paragraph->text);
  }
  array.Close();
}

// A section of one table is that table's array, and one of prose alone is an array of strings. Any other is an object
// of its facts, its tables by name, and its prose as "notes".
void AddJsonSection(JsonList& document, const Section& section) {
  const auto has_members = [](const Block& block) {
    const auto* facts = std::get_if<Facts>(&block);
    return facts ? !facts->facts.empty() : DataOf(block) != nullptr;
  };
  if (const Table* table = SoleTable({&section, 1})) return AddJsonTable(document, section.name, *table);
  if (std::ranges::none_of(section.blocks, has_members)) return AddJsonNotes(document, section.name, section);
  JsonList object = document.Open(section.name, "{}");
  bool has_notes = false;
  for (const Block& block : section.blocks) {
    has_notes |= std::holds_alternative<Paragraph>(block);
    if (const auto* facts = std::get_if<Facts>(&block)) {
      for (const Fact& fact : facts->facts)
        AppendJsonValue(object.Next(fact.heading.name), fact.heading.unit, fact.value);
    } else if (const Table* table = DataOf(block)) {
      AddJsonTable(object, KeyOf(*table), *table);
    }
  }
  if (has_notes) AddJsonNotes(object, "notes", section);
  object.Close();
}

void WriteJsonSections(const Document& document, Output& output, std::string_view newline) {
  JsonList object(output, "{}", newline);
  for (const Section& section : document.sections) AddJsonSection(object, section);
  object.Close();
  output.Write("\n");
}

void WriteJsonDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  WriteJsonSections(document, output, "\n");
}

// A document of one table is that table. Any other is its JSON on one line.
void WriteJsonLinesDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  if (const Table* table = SoleTable(document.sections)) {
    JsonLinesTable(output).Write(*table);
  } else {
    WriteJsonSections(document, output, "");
  }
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
