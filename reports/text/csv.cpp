// RFC 4180 with Unix line ends. Text that a spreadsheet would run as a formula gets a leading apostrophe.
#include <algorithm>
#include <array>
#include <vector>

#include "base/strings.h"
#include "base/unicode.h"
#include "reports/blocks.h"
#include "reports/cells.h"
#include "reports/text/text_table.h"
#include "reports/writer.h"

namespace effarchive {
namespace {

bool LooksLikeFormula(std::string_view text) {
  // A spreadsheet may trim the cell before it looks.
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos && std::string_view("=+-@").find(text[start]) != std::string_view::npos;
}

// The semicolon is here because spreadsheets of many locales split on it.
constexpr bool NeedsCsvCare(char byte) { return byte < ' ' || byte > '~' || byte == '"' || byte == ',' || byte == ';'; }

void AppendCsvText(std::string& out, std::string_view text) {
  const std::string_view guard = LooksLikeFormula(text) ? "'" : "";
  if (std::ranges::none_of(text, NeedsCsvCare)) {
    out.append(guard).append(text);
    return;
  }
  const std::string printable = Printable(text, "\t\n");
  const std::string_view quote = printable.find_first_of("\",;\t\n") == std::string::npos ? "" : "\"";
  out.append(quote).append(guard);
  for (const char byte : printable) out.append(byte == '"' ? 2 : 1, byte);
  out += quote;
}

void AppendCsvCell(std::string& out, Unit unit, const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) {
    AppendCsvText(out, *text);
  } else if (IsFinite(cell)) {
    AppendPlain(out, unit, cell);
  }
}

// As AppendCsvCell, into room for kMostPlainBytes. Null for a text that is longer, or that may need care.
char* PutSimpleCell(char* out, Unit unit, const Cell& cell) {
  static constexpr auto kNeedsCare = [] {
    std::array<bool, 256> needs{};
    for (std::size_t byte = 0; byte < needs.size(); ++byte) needs[byte] = NeedsCsvCare(static_cast<char>(byte));
    return needs;
  }();
  const auto* text = std::get_if<std::string>(&cell);
  if (!text) return IsFinite(cell) ? PutPlain(out, unit, cell) : out;
  if (text->size() > kMostPlainBytes || !(IsLetter((*text)[0]) || IsDigit((*text)[0]))) return nullptr;
  bool needs_care = false;
  for (const unsigned char byte : *text) {
    needs_care |= kNeedsCare[byte];
    *out++ = static_cast<char>(byte);
  }
  return needs_care ? nullptr : out;
}

class CsvTable : public TextTable {
 public:
  using TextTable::TextTable;

  void Begin(std::string_view /*title*/, std::span<const Heading> headings) override {
    Row names;
    for (const Heading& heading : headings) {
      units_.push_back(heading.unit);
      names.emplace_back(heading.name);
    }
    Add(names);
  }

  void End(std::span<const Cell> /*total*/) override {}

 private:
  void AppendRow(std::string& out, std::span<const Cell> row) const override {
    const std::size_t start = out.size();
    // Appending each cell to a string would take longer than making it.
    std::array<char, 4 * kMostPlainBytes> cells;
    cells.front() = 0;  // Or GCC 16 takes an empty row for a use of uninitialised bytes.
    char* end = cells.data();
    const auto append_cells = [&] { out.append(cells.data(), std::exchange(end, cells.data()) - cells.data()); };
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (end > cells.data() + 2 * kMostPlainBytes) append_cells();
      if (i > 0) *end++ = ',';
      if (char* after = PutSimpleCell(end, units_[i], row[i])) {
        end = after;
      } else {
        append_cells();
        AppendCsvCell(out, units_[i], row[i]);
      }
    }
    append_cells();
    if (out.size() == start) out += "\"\"";  // Readers skip an empty line.
    out += '\n';
  }

  std::vector<Unit> units_;
};

void WriteCsvValue(Output& output, std::initializer_list<std::string_view> place, Unit unit, const Cell& value) {
  for (const std::string_view part : place) {
    AppendCsvText(output.buffer(), part);
    output.Write(",");
  }
  AppendCsvCell(output.buffer(), unit, value);
  output.Write("\n");
}

void WriteCsvValues(Output& output, std::string_view section, const Block& block) {
  if (const auto* facts = std::get_if<Facts>(&block)) {
    for (const Fact& fact : facts->facts) {
      WriteCsvValue(output, {section, "", "", fact.heading.name}, fact.heading.unit, fact.value);
    }
  } else if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
    WriteCsvValue(output, {section, "", "", "note"}, Unit::kText, paragraph->text);
  } else if (const Table* table = DataOf(block)) {
    std::size_t count = 0;
    table->ForEachRow([&](std::span<const Cell> row) {
      const std::string number = std::to_string(++count);
      for (std::size_t column = 0; column < table->headings.size(); ++column) {
        const Heading& heading = table->headings[column];
        WriteCsvValue(output, {section, KeyOf(*table), number, heading.name}, heading.unit, row[column]);
      }
    });
  }
}

// A document of one table is that table. Any other has a line a value: section, table, row, name, value.
void WriteCsvDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  if (const Table* table = SoleTable(document.sections)) {
    CsvTable(output).Write(*table);
    return;
  }
  output.Write("section,table,row,name,value\n");
  for (const Section& section : document.sections) {
    for (const Block& block : section.blocks) WriteCsvValues(output, section.name, block);
  }
}

}  // namespace

const OutputFormat kCsvFormat{.name = "csv",
                              .extension = "csv",
                              .open_table = OpenSink<CsvTable>,
                              .write_document = WriteCsvDocument,
                              .is_for_export = true};

}  // namespace effarchive
