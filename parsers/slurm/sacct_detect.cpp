#include "parsers/slurm/sacct_detect.h"

#include <fmt/format.h>

#include <set>

#include "parsers/slurm/sacct_record.h"
#include "parsers/slurm/sacct_row.h"
#include "parsers/text/lines.h"
#include "parsers/text/scan.h"

namespace effarchive::sacct {
namespace {

constexpr std::size_t kSampleLines = 24;
constexpr std::size_t kMaxTitleLines = 12;

Cells FirstLines(std::string_view text) {
  Cells lines;
  while (!text.empty() && lines.size() < kSampleLines) {
    const std::string_view line = TakeLine(text);
    if (line.find_first_not_of(" \t,;") != std::string_view::npos) lines.push_back(line);
  }
  return lines;
}

bool ReadsMost(const Layout& layout, const Cells& lines) {
  TextPool texts;
  RowSplitter splitter(layout);
  RecordReader reader(layout, StampReader(Zone(), DateOrder::kDayFirst), texts);
  RecordReader month_first(layout, StampReader(Zone(), DateOrder::kMonthFirst), texts);
  Record record;
  const auto is_read = [&](std::string_view line) {
    return splitter.IsWholeRow(line) &&
           (reader.Read(splitter.cells(), record) || month_first.Read(splitter.cells(), record));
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
  return ReadsMost(numbered, rows) ? numbered : layout;
}

bool IsTitle(const Cells& lines) {
  const auto heads_log_footer = [](std::string_view line) {
    return line.ends_with("usage stats:") || line.ends_with("resource usage:");
  };
  return lines.size() <= kMaxTitleLines && std::ranges::none_of(lines, heads_log_footer);
}

}  // namespace

std::optional<Header> FindHeader(std::string_view text, const Layout* last) {
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t found = FindIgnoringCase(text.substr(from), "job");
    if (found == std::string_view::npos) break;
    if (JobIdWordSize(text.substr(from + found)) == 0) {
      from += found + 1;
      continue;
    }
    const std::size_t start = LineStart(text, from + found);
    from = std::min(text.find('\n', from + found), text.size() - 1) + 1;
    const std::string_view line = text.substr(start, from - start);
    if (last && line == last->header_line) return Header{start, from, *last};
    // Rows that mention a job's id, in a command line or a path, are common. They have digits, and headers have few.
    if (std::ranges::count_if(line, IsDigit) > 4) continue;
    if (std::optional<Layout> layout = ReadHeader(text.substr(start))) {
      layout->header_line = line;
      return Header{start, from, std::move(*layout)};
    }
  }
  return std::nullopt;
}

std::optional<Layout> DetectLayout(const InputHead& head) {
  std::optional<Header> header = FindHeader(head.text);
  const Cells above = FirstLines(head.text.substr(0, header ? header->start : head.text.size()));
  for (const std::string_view fields : {std::string_view(head.options.fields), FormerFieldList(head.options.fields)}) {
    if (fields.empty()) break;
    if (std::optional<Layout> layout = LayoutOfFields(fields, above)) return layout;
  }
  if (header && IsTitle(above)) {
    const std::string_view below = head.text.substr(header->end);
    return WithRowNumbersIfAny(std::move(header->layout), FirstLines(below.substr(0, WholeLinesSize(below))));
  }
  // `sort` puts the header after the rows.
  if (!header) header = FindHeader(head.tail);
  if (header && !header->layout.delimiter.empty() && ReadsMost(header->layout, above)) return std::move(header->layout);
  return std::nullopt;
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
