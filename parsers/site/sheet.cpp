#include "parsers/site/sheet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "parsers/text/lines.h"
#include "parsers/text/plain_text.h"

namespace effarchive {
namespace {

// A spreadsheet may keep the no-break spaces of pasted text, and Excel for the Mac can end lines in returns alone.
std::string WithOrdinaryBlanks(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (Consume(text, kNoBreakSpace)) {
      plain += ' ';
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  if (!Contains(plain, "\n")) std::ranges::replace(plain, '\r', '\n');
  return plain;
}

// People type blanks between a separator and a quote: `physics, "250,000" , 2025-10`.
std::string WithoutBlanksAroundQuotes(std::string_view record) {
  std::string tight;
  for (bool is_quoted = false; !record.empty(); is_quoted = !is_quoted) {
    const bool ends_in_quote = Contains(record, "\"");
    std::string_view part = TakeUntil(record, '"');
    while (!is_quoted && part.starts_with(' ')) part.remove_prefix(1);
    while (!is_quoted && part.ends_with(' ')) part.remove_suffix(1);
    tight.append(part).append(ends_in_quote ? "\"" : "");
  }
  return tight;
}

// A record ends at the first line break outside quotes.
std::string_view TakeCsvRecord(std::string_view& text) {
  const std::string_view first = TakeLine(text);
  std::string_view last = first;
  for (auto quotes = std::ranges::count(first, '"'); quotes % 2 != 0 && !text.empty();) {
    last = TakeLine(text);
    quotes += std::ranges::count(last, '"');
  }
  return Spanning(first, last);
}

class SheetReader {
 public:
  bool has_header() const { return !header_.empty(); }

  void TryAsHeader(std::string_view line, const std::function<bool(const SheetRow&)>& is_header) {
    for (const std::string_view delimiter : {",", ";", "\t", "|"}) {
      row_.delimiter = delimiter;
      if (!Split(line) || !is_header(row_)) continue;
      header_.assign(row_.cells.begin(), row_.cells.end());
      return;
    }
  }

  void ReadRow(std::string_view record, const std::function<void(const SheetRow&)>& take) {
    if (Trim(record).starts_with('#') || record.starts_with("```")) return;
    if (!Split(record)) throw Error("a quote is not closed");
    const Cells& cells = row_.cells;
    const auto is_filled = [](std::string_view cell) { return !Trim(cell).empty(); };
    if (std::ranges::none_of(cells, is_filled) || std::ranges::equal(cells, header_)) return;
    if (std::any_of(cells.begin() + std::min(header_.size(), cells.size()), cells.end(), is_filled))
      throw Error("it has more cells than there are headings", "put quotes around a cell that holds the separator");
    take(row_);
  }

 private:
  bool Split(std::string_view record) {
    return SplitQuotedCells(WithoutBlanksAroundQuotes(record), row_.delimiter, storage_, row_.cells);
  }

  std::vector<std::string> header_;
  std::string storage_;
  SheetRow row_;
};

std::string AsColumnName(std::string_view heading) {
  std::string words = Lowercase(heading);
  std::ranges::replace_if(
      words, [](char c) { return c > 0 && !IsLetter(c) && !IsDigit(c); }, ' ');
  return fmt::to_string(fmt::join(SplitList(words, ' '), "_"));
}

// Our own CSV has an apostrophe before what a spreadsheet would run.
std::string_view WithoutFormulaGuard(std::string_view cell) {
  return cell.starts_with('\'') && StartsWithOneOf(Trim(cell.substr(1)), "=+-@") ? cell.substr(1) : cell;
}

}  // namespace

bool ReadSheet(std::string_view text, const std::function<bool(const SheetRow&)>& is_header,
               const std::function<void(const SheetRow&)>& take) {
  if (text.starts_with("PK\x03\x04")) throw Error("it is a workbook", "save it as CSV");
  if (Contains(text, std::string_view("\0", 1))) throw Error("it is UTF-16 or binary", "save it as CSV in UTF-8");
  Consume(text, "\xEF\xBB\xBF");
  const std::string lines = WithOrdinaryBlanks(text);
  SheetReader reader;
  std::size_t line = 1;
  for (std::string_view rest = lines; !rest.empty();) {
    const std::string_view record = reader.has_header() ? TakeCsvRecord(rest) : TakeLine(rest);
    BlamingPlace(fmt::format("line {}", line),
                 [&] { reader.has_header() ? reader.ReadRow(record, take) : reader.TryAsHeader(record, is_header); });
    line += 1 + std::ranges::count(record, '\n');
  }
  return reader.has_header();
}

Table ParseSheet(std::string_view text, std::string_view key_names) {
  const std::vector<std::string_view> keys = SplitList(key_names);
  Table table;
  const auto is_header = [&](const SheetRow& row) {
    table.headings.clear();
    for (const std::string_view cell : row.cells)
      table.headings.push_back({AsColumnName(cell), std::string(Trim(cell))});
    for (const std::string_view name : keys) {
      const auto key = std::ranges::find(table.headings, name, &Heading::name);
      if (key == table.headings.end() || row.cells.size() < 2) continue;
      key->name = keys.front();
      for (const Heading& heading : table.headings) {
        if (!heading.name.empty() && std::ranges::count(table.headings, heading.name, &Heading::name) > 1)
          throw Error(fmt::format("two columns mean '{}'", heading.name));
      }
      return true;
    }
    return false;
  };
  const bool has_header = ReadSheet(text, is_header, [&](const SheetRow& row) {
    Row& cells = table.rows.emplace_back();
    for (std::size_t i = 0; i < table.headings.size(); ++i) cells.push_back(ToCell(WithoutFormulaGuard(row[i])));
  });
  if (!has_header) throw Error(fmt::format("no row of headings has a column '{}' and another beside it", keys.front()));
  return table;
}

}  // namespace effarchive
