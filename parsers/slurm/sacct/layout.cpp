#include "parsers/slurm/sacct/layout.h"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "base/strings.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"
#include "parsers/text/scan.h"

namespace effarchive::sacct {
namespace {

constexpr std::size_t kMaxHeaderSize = 16 * 1024;
constexpr std::size_t kMaxDelimiterSize = 16;

using Renames = std::span<const RenamedColumn>;

std::string_view Unquoted(std::string_view name) {
  name = Trim(name);
  return name.size() > 1 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
}

std::vector<Column> NameColumns(const Cells& names, Renames renamed) {
  std::vector<Column> columns;
  for (std::string_view name : names) {
    for (const RenamedColumn& one : renamed) {
      if (EqualsIgnoringCase(one.name, Unquoted(name))) name = one.sacct_name;
    }
    const Column* known = FindColumn(name);
    columns.push_back(known ? *known : Column{});
  }
  return columns;
}

Layout MakeLayout(std::vector<Column> columns, const Cells& names, std::string_view delimiter) {
  Layout layout(std::move(columns), std::string(delimiter));
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string_view name = Unquoted(names[i]);
    if (layout.columns[i].name.empty() && !name.empty()) layout.unknown_names.emplace_back(name);
  }
  return layout;
}

// How much of the front of `text` is JobID or JobIDRaw, however it is spelt; 0 if none.
std::size_t JobIdWordSize(std::string_view text) {
  std::size_t size = 0;
  for (const std::string_view word : {"job", "id", "raw"}) {
    const std::size_t start =
        size + (size > 0 && size < text.size() && (text[size] == ' ' || text[size] == '_') ? 1 : 0);
    if (!EqualsIgnoringCase(text.substr(start, word.size()), word)) return word == "raw" ? size : 0;
    size = start + word.size();
  }
  return size;
}

// The name of the column of ids, as a view into the header; empty if it has none.
std::string_view FindIdName(std::string_view header, Renames renamed) {
  for (std::size_t at = 0, found = 0; (found = FindIgnoringCase(header.substr(at), "job")) != std::string_view::npos;) {
    at += found;
    if (const std::size_t size = JobIdWordSize(header.substr(at))) return header.substr(at, size);
    ++at;
  }
  for (const RenamedColumn& one : renamed) {
    if (JobIdWordSize(one.sacct_name) == 0) continue;
    const std::string lower = Lowercase(header), name = Lowercase(one.name);
    const auto is_apart = [&](std::size_t at) { return at >= lower.size() || !IsLetter(lower[at]); };
    for (std::size_t at = lower.find(name); at != std::string::npos; at = lower.find(name, at + 1)) {
      if (is_apart(at - 1) && is_apart(at + name.size())) return header.substr(at, name.size());
    }
  }
  return {};
}

std::ptrdiff_t CountKnown(const std::vector<Column>& columns) {
  return std::ranges::count_if(columns, [](const Column& column) { return !column.name.empty(); });
}

// Other tools' tables have a JobID too, but most of their other names are not sacct's. An analyst may have added any
// number of columns to a delimited dump, which then still has some of sacct's own measures, spelt as one word.
bool IsSacctHeader(const std::vector<Column>& columns, const Cells& names, bool is_delimited) {
  const auto named = std::ranges::count_if(names, [](std::string_view name) { return !Trim(name).empty(); });
  int measures = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Shape shape = columns[i].shape;
    const bool is_measure = shape == Shape::kNumber || shape == Shape::kDuration || shape == Shape::kTres;
    measures += is_measure && columns[i].field != Field::kIgnored && !Contains(names[i], "_");
  }
  return std::ranges::count(columns, Shape::kId, &Column::shape) > 0 &&
         (2 * CountKnown(columns) > named || (is_delimited && measures > 1));
}

// Of several readings of a header, the best finds the most names and the least else.
std::tuple<std::ptrdiff_t, std::ptrdiff_t, std::size_t> Merit(const std::optional<Layout>& layout) {
  if (!layout) return {};
  return {CountKnown(layout->columns), -std::ssize(layout->columns), layout->delimiter.size()};
}

// The delimiter stands right before or after the word JobID.
std::vector<std::string_view> DelimitersAround(std::string_view header, std::string_view id_name) {
  std::string_view before = header.substr(0, id_name.data() - header.data());
  std::string_view after = header.substr(before.size() + id_name.size());
  if (before.ends_with('"')) before.remove_suffix(1);
  Consume(after, "\"");

  std::vector<std::string_view> candidates{"\t"};
  for (std::size_t size = 1; size <= kMaxDelimiterSize; ++size) {
    candidates.push_back(Trim(after.substr(0, size)));
    candidates.push_back(Trim(before.substr(before.size() - std::min(size, before.size()))));
  }
  std::erase_if(candidates,
                [](std::string_view text) { return std::ranges::all_of(text, IsLetter) || Contains(text, "\""); });
  return candidates;
}

std::optional<Layout> ReadDelimitedHeader(std::string_view header, std::string_view id_name, Renames renamed) {
  std::optional<Layout> best;
  Cells names;
  for (const std::string_view delimiter : DelimitersAround(header, id_name)) {
    std::string_view bare = header;
    while ((bare.ends_with(',') || bare.ends_with(';')) && !Contains(delimiter, bare.substr(bare.size() - 1))) {
      bare.remove_suffix(1);
    }
    SplitCells(bare, delimiter, names);
    std::vector<Column> columns = NameColumns(names, renamed);
    if (names.size() < 2 || !IsSacctHeader(columns, names, /*is_delimited=*/true)) continue;
    Layout layout = MakeLayout(std::move(columns), names, delimiter);
    layout.has_padded_cells = std::ranges::any_of(names, [](std::string_view name) { return name != Trim(name); });
    layout.row_filler = bare.size() < header.size() ? header.back() : '\0';
    if (Merit(layout) > Merit(best)) best = std::move(layout);
  }
  return best;
}

// The widths of the rule's runs of dashes, if each name stands above its own.
std::vector<std::size_t> AlignedWidths(std::string_view header, const Cells& names, std::string_view rule) {
  Cells runs;
  SplitWords(rule, runs);
  if (runs.size() != names.size() || rule.find_first_not_of("- ") != std::string_view::npos) return {};
  std::vector<std::size_t> widths;
  std::size_t column_start = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto name_start = static_cast<std::size_t>(names[i].data() - header.data());
    if (name_start < column_start || name_start + names[i].size() > column_start + runs[i].size()) return {};
    widths.push_back(runs[i].size());
    column_start += runs[i].size() + 1;
  }
  return widths;
}

std::optional<Layout> ReadTableHeader(std::string_view header, std::string_view rule, Renames renamed) {
  Cells names;
  SplitWords(header, names);
  std::vector<Column> columns = NameColumns(names, renamed);
  std::vector<std::size_t> widths = AlignedWidths(header, names, rule);
  for (std::size_t i = 0; i < widths.size(); ++i) {
    if (names[i].size() < widths[i] || (!columns[i].name.empty() && !FindColumn(names[i]))) continue;
    // A name that fills its column may have been cut, and nothing marks that.
    if (const Column* column = FindColumnByPrefix(names[i])) columns[i] = *column;
  }
  if (!IsSacctHeader(columns, names, /*is_delimited=*/false)) return std::nullopt;
  Layout layout = MakeLayout(std::move(columns), names, "");
  layout.widths = std::move(widths);
  return layout;
}

// Many lines mention a job's id, in a summary, a command or a path. A header has names, and seldom a number by itself.
bool HasValueAfter(std::string_view header, std::string_view id_name) {
  const std::string_view after = header.substr(id_name.data() + id_name.size() - header.data());
  const auto* next = std::ranges::find_if_not(after, [](char c) { return IsOneOf(c, " \t:="); });
  if (next != after.end() && IsDigit(*next)) return true;
  const auto starts_number = [](char before, char c) {
    return IsDigit(c) && !IsDigit(before) && !IsLetter(before) && before != '_';
  };
  std::size_t numbers = 0;
  for (std::size_t at = 1; at < header.size(); ++at) numbers += starts_number(header[at - 1], header[at]);
  constexpr std::size_t kMostNumbers = 4;
  return numbers > kMostNumbers;
}

}  // namespace

Layout::Layout(std::vector<Column> all_columns, std::string cell_delimiter)
    : columns(std::move(all_columns)), delimiter(std::move(cell_delimiter)) {
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    position[field] = std::ranges::find(columns, static_cast<Field>(field), &Column::field) - columns.begin();
  }
}

std::optional<Layout> ReadHeader(std::string_view text, std::span<const RenamedColumn> renamed) {
  const std::string_view line = TakeLine(text);
  std::string_view header = line;
  if (header.size() > kMaxHeaderSize) return std::nullopt;
  Consume(header, "\xEF\xBB\xBF");  // Each of several files that were joined may bring its byte-order mark.
  Consume(header, "#");
  const std::string_view id_name = FindIdName(header, renamed);
  if (id_name.empty() || HasValueAfter(header, id_name)) return std::nullopt;
  std::string_view rule = TakeLine(text);
  if (rule.empty()) rule = TakeLine(text);
  if (!Trim(rule).starts_with('-')) rule = {};

  // Working out a header costs more than reading a small log, and a site's logs all have the same few.
  constexpr std::size_t kMostRemembered = 32;
  thread_local std::map<std::string, std::optional<Layout>> known;
  std::string key = fmt::format("{}\n{}", line, rule);
  for (const RenamedColumn& one : renamed) key += fmt::format("\n{}={}", one.name, one.sacct_name);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (known.size() >= kMostRemembered) known.clear();

  std::optional<Layout> best = ReadTableHeader(header, rule, renamed);
  if (!best || best->widths.empty())
    best = std::ranges::max(best, ReadDelimitedHeader(header, id_name, renamed), {}, Merit);
  if (best && best->columns.size() > kMaxColumns) best.reset();
  if (best) best->header_line = line;
  return known[key] = std::move(best);
}

bool HoldsNothing(std::string_view line, const Layout& layout) {
  return line.find_first_not_of(" \t\r-,;\"`\x1a" + layout.delimiter) == std::string_view::npos;
}

}  // namespace effarchive::sacct
