#include "parsers/slurm/sacct_layout.h"

#include <tuple>

#include "model/strings.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"

namespace effarchive::sacct {
namespace {

constexpr std::size_t kMaxHeaderSize = 16 * 1024;
constexpr std::size_t kMaxDelimiterSize = 16;

std::vector<Column> NameColumns(const Cells& names) {
  std::vector<Column> columns;
  for (const std::string_view name : names) {
    const Column* known = FindColumn(name);
    columns.push_back(known ? *known : Column{});
  }
  return columns;
}

std::ptrdiff_t CountKnown(const std::vector<Column>& columns) {
  return std::ranges::count_if(columns, [](const Column& column) { return !column.name.empty(); });
}

// Other tools' tables have a JobID too, but most of their other names are not sacct's.
bool IsSacctHeader(const std::vector<Column>& columns, const Cells& names) {
  const auto named = std::ranges::count_if(names, [](std::string_view name) { return !Trim(name).empty(); });
  const bool is_reportseff = std::ranges::any_of(names, [](std::string_view name) { return name.ends_with("Eff"); });
  return std::ranges::count(columns, Shape::kId, &Column::shape) > 0 && 2 * CountKnown(columns) > named &&
         !is_reportseff;
}

// Of several readings of a header, the best finds the most names and the least else.
std::tuple<std::ptrdiff_t, std::ptrdiff_t, std::size_t> Merit(const std::optional<Layout>& layout) {
  if (!layout) return {};
  return {CountKnown(layout->columns), -std::ssize(layout->columns), layout->delimiter.size()};
}

// The delimiter stands right before or after the word JobID.
std::vector<std::string_view> DelimitersAround(std::string_view header, std::size_t job_id) {
  std::string_view before = header.substr(0, job_id);
  std::string_view after = header.substr(job_id + JobIdWordSize(header.substr(job_id)));
  if (before.ends_with('"')) before.remove_suffix(1);
  Consume(after, "\"");

  std::vector<std::string_view> candidates{"\t"};
  for (std::size_t size = 1; size <= kMaxDelimiterSize; ++size) {
    candidates.push_back(Trim(after.substr(0, size)));
    candidates.push_back(Trim(before.substr(before.size() - std::min(size, before.size()))));
  }
  std::erase_if(candidates, [](std::string_view text) { return text.empty() || Contains(text, "\""); });
  return candidates;
}

std::optional<Layout> ReadDelimitedHeader(std::string_view header, std::size_t job_id) {
  std::optional<Layout> best;
  Cells names;
  for (const std::string_view delimiter : DelimitersAround(header, job_id)) {
    std::string_view bare = header;
    while ((bare.ends_with(',') || bare.ends_with(';')) && !Contains(delimiter, bare.substr(bare.size() - 1))) {
      bare.remove_suffix(1);
    }
    SplitCells(bare, delimiter, names);
    std::vector<Column> columns = NameColumns(names);
    if (names.size() < 2 || !IsSacctHeader(columns, names)) continue;
    Layout layout(std::move(columns), std::string(delimiter));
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

std::optional<Layout> ReadTableHeader(std::string_view header, std::string_view rule) {
  Cells names;
  SplitWords(header, names);
  std::vector<Column> columns = NameColumns(names);
  std::vector<std::size_t> widths = AlignedWidths(header, names, rule);
  for (std::size_t i = 0; i < widths.size(); ++i) {
    if (names[i].size() < widths[i]) continue;
    // A name that fills its column may have been cut, and nothing marks that.
    if (const Column* column = FindColumnByPrefix(names[i])) columns[i] = *column;
  }
  if (!IsSacctHeader(columns, names)) return std::nullopt;
  Layout layout(std::move(columns), "");
  layout.widths = std::move(widths);
  return layout;
}

}  // namespace

Layout::Layout(std::vector<Column> all_columns, std::string cell_delimiter)
    : columns(std::move(all_columns)), delimiter(std::move(cell_delimiter)) {
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    position[field] = std::ranges::find(columns, static_cast<Field>(field), &Column::field) - columns.begin();
  }
}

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

std::optional<Layout> ReadHeader(std::string_view text) {
  std::string_view header = TakeLine(text);
  if (header.size() > kMaxHeaderSize) return std::nullopt;
  Consume(header, "\xEF\xBB\xBF");  // Each of several files that were joined may bring its byte-order mark.
  Consume(header, "#");
  std::size_t job_id = 0;
  while (job_id < header.size() && JobIdWordSize(header.substr(job_id)) == 0) ++job_id;
  if (job_id == header.size()) return std::nullopt;
  std::string_view rule = TakeLine(text);
  if (rule.empty()) rule = TakeLine(text);
  std::optional<Layout> best =
      std::ranges::max(ReadTableHeader(header, rule), ReadDelimitedHeader(header, job_id), {}, Merit);
  if (!best || best->columns.size() > kMaxColumns) return std::nullopt;
  return best;
}

bool HoldsNothing(std::string_view line, const Layout& layout) {
  return line.find_first_not_of(" \t\r-,;\"`\x1a" + layout.delimiter) == std::string_view::npos;
}

}  // namespace effarchive::sacct
