#include "reports/html/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/strings.h"
#include "reports/cells.h"
#include "reports/text/markup.h"

namespace effarchive {

std::string_view GradeClass(const Heading& heading, const Cell& cell) {
  constexpr std::array kClassOfGrade{"", "poor", "fair", "good"};
  return IsKnown(cell) ? kClassOfGrade.at(static_cast<std::size_t>(GradeOf(heading, cell))) : "unknown";
}

void HtmlTable::Begin(std::string_view title, std::span<const Heading> headings) {
  headings_.assign(headings.begin(), headings.end());
  if (!title.empty()) output_.Write(fmt::format("<h3>{}</h3>\n", EscapeMarkup(title)));
  output_.Write(R"(<div class="table"><table><thead><tr>)");
  for (const Heading& heading : headings) {
    largest_.push_back(heading.has_bar ? LargestIn(rows_, largest_.size()) : 0);
    output_.Write(fmt::format(R"(<th data-name="{}")", EscapeMarkup(heading.name)));
    if (IsQuantity(heading.unit)) output_.Write(R"( class="number")");
    if (!heading.details.empty()) output_.Write(fmt::format(R"( data-details="{}")", EscapeMarkup(heading.details)));
    output_.Write(fmt::format(">{}</th>", EscapeMarkup(TitleOf(heading))));
  }
  output_.Write("</tr></thead>\n<tbody>\n");
}

void HtmlTable::Add(std::span<const Cell> row) {
  output_.Write("<tr>");
  for (std::size_t column = 0; column < row.size(); ++column) WriteCell(column, row[column], /*is_total=*/false);
  output_.Write("</tr>\n");
}

void HtmlTable::End(std::span<const Cell> total) {
  output_.Write("</tbody>");
  if (!total.empty()) {
    output_.Write("<tfoot><tr>");
    for (std::size_t column = 0; column < total.size(); ++column) WriteCell(column, total[column], /*is_total=*/true);
    output_.Write("</tr></tfoot>");
  }
  output_.Write("</table></div>\n");
}

void HtmlTable::WriteCell(std::size_t column, const Cell& cell, bool is_total) {
  const Heading& heading = headings_[column];
  // An absent remark needs no mark.
  if (!IsKnown(cell) && (is_total || heading.unit == Unit::kText)) {
    output_.Write("<td></td>");
    return;
  }
  constexpr std::size_t kLongestUnbroken = 32;
  const bool is_code = heading.is_code;
  const std::string text = Readable(heading, cell);
  const std::string_view layout = is_code                          ? "code"
                                  : IsTime(heading.unit)           ? "time"
                                  : text.size() > kLongestUnbroken ? "prose"
                                                                   : "";
  const std::string classes = fmt::format("{} {}", layout, GradeClass(heading, cell));
  output_.Write(classes == " " ? "<td" : fmt::format(R"(<td class="{}")", Trim(classes)));
  if (const Real value = FiniteValue(cell)) {
    output_.Write(R"( data-value=")");
    AppendPlain(output_.buffer(), heading.unit, cell);
    output_.Write("\"");
    if (largest_[column] > 0 && *value > 0 && !is_total) {
      output_.Write(fmt::format(R"( style="--bar:{:.1f}%")", 100 * *value / largest_[column]));
    }
  }
  std::vector<std::string> lines;
  for (const std::string_view line : SplitList(is_code ? TextOf(cell) : "", '\n')) lines.push_back(EscapeMarkup(line));
  output_.Write(fmt::format(">{}</td>", is_code ? fmt::to_string(fmt::join(lines, "<br>")) : EscapeMarkup(text)));
}

}  // namespace effarchive
