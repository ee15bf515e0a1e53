#include "parsers/slurm/sacct/detect.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "parsers/joblog/stray_rows.h"
#include "parsers/slurm/sacct/record.h"
#include "parsers/slurm/sacct/row.h"
#include "parsers/text/lines.h"

namespace effarchive::sacct {
namespace {

constexpr std::size_t kSampleLines = 24;

Cells FirstLines(std::string_view text) {
  Cells lines;
  while (!text.empty() && lines.size() < kSampleLines) {
    const std::string_view line = TakeLine(text);
    if (line.find_first_not_of(" \t,;") != std::string_view::npos) lines.push_back(line);
  }
  return lines;
}

bool ReadsMost(const Layout& layout, const Cells& lines) {
  RowSplitter splitter(layout);
  const auto is_read = [&](std::string_view line) {
    return splitter.IsWholeRow(line) && ReadsInEitherDateOrder(layout, splitter.cells());
  };
  return !lines.empty() && 2 * std::ranges::count_if(lines, is_read) >= std::ssize(lines);
}

// What might part the cells of these lines, the longest first, and last of all blanks.
std::vector<std::string> DelimiterCandidates(const Cells& lines) {
  std::set<std::string> found;
  const auto is_in_value = [](char c) { return IsDigit(c) || IsLetter(c) || c == ' ' || c == '"'; };
  for (const std::string_view line : {lines.front(), lines.back()}) {
    for (std::size_t at = 0; at < line.size() && found.size() < 64; ++at) {
      if (at > 0 && !is_in_value(line[at - 1])) continue;
      for (std::size_t size = 1; size <= 8 && at + size <= line.size() && !is_in_value(line[at + size - 1]); ++size) {
        found.emplace(line.substr(at, size));
      }
    }
  }
  std::vector<std::string> candidates(found.begin(), found.end());
  std::erase_if(candidates, [](const std::string& text) { return Contains("-_.:/=+", text); });
  std::ranges::stable_sort(candidates, std::greater(), &std::string::size);
  candidates.emplace_back();
  return candidates;
}

std::optional<Layout> LayoutOfFields(std::string_view fields, const Cells& lines) {
  if (lines.empty()) return std::nullopt;
  for (const std::string& delimiter : DelimiterCandidates(lines)) {
    std::vector<Column> columns = ParseFieldList(fields);
    if (!delimiter.empty()) {
      Cells cells;
      std::vector<std::size_t> counts;
      for (const std::string_view line : lines) {
        SplitCells(line, delimiter, cells);
        counts.push_back(cells.size() - (cells.size() > columns.size() && cells.back().empty() ? 1 : 0));
      }
      // If no row has just the named columns, the list is wrong, however well free text could absorb the rest.
      if (delimiter != "," && std::ranges::count(counts, columns.size()) == 0 && lines.size() > 2) continue;
      const auto has_extra_end = [&](std::string_view line) {
        SplitCells(line, delimiter, cells);
        return cells.size() > columns.size() && cells.back().empty();
      };
      if (2 * std::ranges::count_if(lines, has_extra_end) > std::ssize(lines)) columns.emplace_back();  // sacct -p
    }
    if (Layout layout(std::move(columns), delimiter); ReadsMost(layout, lines)) return layout;
  }
  return std::nullopt;
}

// R's write.table starts each row with its number, and gives that column no place in the header.
Layout WithRowNumbersIfAny(Layout layout, const Cells& rows) {
  if (layout.delimiter.empty() || layout.IdPosition() != 0) return layout;
  Cells cells;
  std::string storage;
  const auto is_numbered = [&](std::string_view row) {
    if (!SplitQuotedCells(row, layout.delimiter, storage, cells)) SplitCells(row, layout.delimiter, cells);
    return cells.size() == layout.columns.size() + 1 && ParseInteger(cells[0]);
  };
  if (rows.empty() || !std::ranges::all_of(rows, is_numbered)) return layout;
  std::vector<Column> columns = layout.columns;
  columns.emplace(columns.begin());
  Layout numbered(std::move(columns), layout.delimiter);
  numbered.header_line = layout.header_line;
  numbered.unknown_names = layout.unknown_names;
  return ReadsMost(numbered, rows) ? numbered : layout;
}

// A list that fits a header names the columns that were renamed or cut.
Layout WithNamesOfFields(Layout layout, std::string_view fields) {
  if (fields.empty() || layout.unknown_names.empty()) return layout;
  std::vector<Column> columns = ParseFieldList(fields);
  // An index that pandas adds, and the delimiter at the end of `sacct -p`, make columns that are not sacct's.
  if (columns.size() < layout.columns.size() && layout.columns.front().name.empty()) columns.emplace(columns.begin());
  if (columns.size() < layout.columns.size() && layout.columns.back().name.empty()) columns.emplace_back();
  const auto agree = [](const Column& own, const Column& named) {
    return own.name.empty() || own.field == named.field;
  };
  if (!std::ranges::equal(layout.columns, columns, agree)) return layout;
  layout.position = Layout(columns, "").position;
  layout.columns = std::move(columns);
  layout.unknown_names.clear();
  return layout;
}

// The first header, and in `text` what stands above it.
std::optional<Layout> FindHeader(std::string_view& text, const ParseOptions& options) {
  for (std::string_view rest = text; !rest.empty(); TakeLine(rest)) {
    if (std::optional<Layout> layout = ReadHeader(rest, options.renamed_columns)) {
      text.remove_suffix(rest.size());
      return layout;
    }
  }
  return std::nullopt;
}

std::optional<Layout> LayoutOfFieldsOrPreset(std::string_view fields, const Cells& lines) {
  std::optional<Layout> layout = fields.empty() ? std::nullopt : LayoutOfFields(fields, lines);
  return layout || FormerFieldList(fields).empty() ? layout : LayoutOfFields(FormerFieldList(fields), lines);
}

std::optional<Layout> DetectLayoutWithoutHeader(const InputHead& head) {
  const bool is_start = head.line == 1 && !head.is_in_log;
  if (!is_start && (head.options.fields.empty() || !HoldsSacctRow(FirstLine(head.text)))) return std::nullopt;
  std::string_view rows = head.text, tail = head.tail;
  std::optional<Layout> header = is_start ? FindHeader(rows, head.options) : std::nullopt;
  Cells lines = FirstLines(rows);
  // Amid other text, only the rows that stand together tell.
  if (!is_start) lines.erase(std::ranges::find_if_not(lines, HoldsSacctRow), lines.end());
  if (std::optional<Layout> layout = LayoutOfFieldsOrPreset(head.options.fields, lines); layout || !is_start) {
    return layout;
  }
  // `sort` puts the header after the rows.
  if (!header) header = FindHeader(tail, head.options);
  return header && !header->delimiter.empty() && ReadsMost(*header, lines) ? header : std::nullopt;
}

}  // namespace

bool ReadsInEitherDateOrder(const Layout& layout, const Cells& cells) {
  TextPool texts;
  Record record;
  return std::ranges::any_of(std::array{DateOrder::kDayFirst, DateOrder::kMonthFirst}, [&](DateOrder order) {
    return RecordReader(layout, StampReader(Zone(), order), texts).Read(cells, record);
  });
}

std::optional<Layout> DetectLayout(const InputHead& head) {
  std::optional<Layout> layout = ReadHeader(head.text, head.options.renamed_columns);
  if (!layout) return DetectLayoutWithoutHeader(head);
  const std::string_view below = AfterFirstLine(head.text);
  Cells rows = FirstLines(below.substr(0, WholeLinesSize(below)));
  const auto has_no_cells = [&](std::string_view line) { return !Contains(line, layout->delimiter); };
  rows.erase(std::ranges::find_if(rows, has_no_cells), rows.end());
  return WithRowNumbersIfAny(WithNamesOfFields(std::move(*layout), head.options.fields), rows);
}

std::optional<Error> ExplainNearMiss(const InputHead& head) {
  const Cells lines = FirstLines(head.text);
  if (lines.empty()) return std::nullopt;
  std::string first(lines.front());
  std::ranges::replace_if(
      first, [](char c) { return !IsLetter(c) && !IsDigit(c) && c != '_'; }, ' ');
  Cells words;
  SplitWords(first, words);

  const std::string export_hint = fmt::format("export it with:\n{}", RecommendedCommand());
  if (first.starts_with("sacct ")) return Error("it holds a message from sacct, and no jobs", export_hint);
  if (!head.options.fields.empty()) {
    return Error(
        fmt::format("its rows do not fit the {} columns of --fields", ParseFieldList(head.options.fields).size()),
        "name every column, in the order of the sacct command that wrote the dump");
  }
  if (words.size() > 1 && std::ranges::all_of(words, FindColumn)) {
    if (words.size() > kMaxColumns)
      return Error(fmt::format("it has over {} columns, which is the limit", kMaxColumns));
    return Error("it has sacct's columns, but neither JobID nor JobIDRaw", export_hint);
  }
  const auto is_number = [](std::string_view word) { return IsDigit(word.front()); };
  const bool has_cells = std::ranges::count(lines.front(), '|') >= 2;
  if (std::ranges::any_of(words, is_number) && (has_cells || std::ranges::any_of(words, IsStateName))) {
    return Error("it looks like a sacct dump without a header",
                 fmt::format("name its columns with --fields JobID,User,... or with a preset: --fields {}",
                             fmt::join(PresetNames(), "|")));
  }
  return std::nullopt;
}

}  // namespace effarchive::sacct
