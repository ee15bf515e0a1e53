#include "reports/xlsx/sheet.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/strings.h"
#include "base/unicode.h"
#include "reports/cells.h"

namespace effarchive {
namespace {

constexpr int kWidestColumn = 60, kProseWidth = 130;
constexpr int kCellPadding = 3;
// Widths are measured on the first rows, since formatting a million of them would take longer than writing them.
constexpr lxw_row_t kRowsToFit = 5000;

// Text as a cell can hold it.
std::string CellText(std::string_view raw) {
  std::string text = Printable(raw, "\n");
  // Excel reads _x0041_ as the letter A, unless the first underscore is itself written that way.
  for (std::size_t at = text.find("_x"); at != std::string::npos; at = text.find("_x", at + 1)) {
    if (text.find_first_not_of("0123456789abcdefABCDEF", at + 2) != at + 6 || text[at + 6] != '_') continue;
    text.insert(at + 1, "x005F_");
    at += 6;
  }
  constexpr std::size_t kLongestCell = 32'767;
  if (text.size() <= kLongestCell) return text;
  return Printable(std::string_view(text).substr(0, kLongestCell - 4), "\n") + "…";
}

}  // namespace

double ExcelValue(Unit unit, double value) {
  constexpr double kDaysFrom1900To1970 = 25'569;
  if (IsTime(unit)) return value / kDay + kDaysFrom1900To1970;
  if (unit == Unit::kSeconds) return value / kDay;
  if (unit == Unit::kBytes) return value / kGiB;
  return unit == Unit::kPercent ? value / 100 : value;
}

std::string_view ExcelNumberFormat(const Heading& heading) {
  switch (heading.unit) {
    case Unit::kCount:
      return heading.is_change ? "+#,##0;-#,##0;0" : "#,##0";
    case Unit::kCode:
      return "0";
    case Unit::kNumber:
      return heading.is_change ? "+#,##0.0;-#,##0.0;0.0" : "[<1000]0.00;#,##0";
    case Unit::kHours:
      return heading.is_change ? "+#,##0;-#,##0;0" : "[=0]0;[<100]#,##0.0;#,##0";
    case Unit::kSeconds:
      return "[h]:mm:ss";
    case Unit::kBytes:
      return R"([<0.1]0.000" GiB";#,##0.0" GiB")";
    case Unit::kPercent:
      if (heading.can_be_new) return R"([>=10]"new";[<0]-0.0%;+0.0%)";
      return heading.is_change ? "+0.0%;-0.0%;0.0%" : "0.0%";
    case Unit::kStamp:
      return "yyyy-mm-dd hh:mm:ss";
    case Unit::kDate:
      return "yyyy-mm-dd";
    case Unit::kMonth:
      return "yyyy-mm";
    default:
      return {};
  }
}

Sheet::Sheet(Workbook& book, std::string_view title, lxw_row_t row_limit)
    : book_(book), title_(title), row_limit_(row_limit), sheet_(book.AddSheet(title)) {}

void Sheet::WriteValue(lxw_col_t column, const Heading& heading, const Cell& cell, const Look* look) {
  if (heading.is_code && IsKnown(cell)) {
    const std::vector<std::string_view> lines = SplitList(TextOf(cell), '\n');
    for (const std::string_view line : lines) Widen(column, DisplayWidth(Printable(line)) + kCellPadding);
    Heighten(lines.size());
    return WriteText(column, TextOf(cell), {&look::kWrapped});
  }
  const int width = row_ < kRowsToFit ? DisplayWidth(Readable(heading, cell)) + kCellPadding : 0;
  if (IsKnown(cell)) Widen(column, look == &look::kTotal ? width + 1 : width);
  if (const auto* text = std::get_if<std::string>(&cell)) {
    if (look == &look::kBody && GradeOf(heading, cell) == Grade::kPoor) look = &look::kPoor;
    if (look == &look::kBody && width > kWidestColumn) {
      look = &look::kWrapped;
      Heighten(Wrap(Readable(heading, cell), kWidestColumn - kCellPadding).size());
    }
    WriteText(column, *text, {look, {}, IsQuantity(heading.unit)});
    return;
  }
  const CellStyle style{look, ExcelNumberFormat(heading), IsQuantity(heading.unit)};
  if (const Real value = FiniteValue(cell)) {
    CheckXlsx(worksheet_write_number(sheet_, row_, column, ExcelValue(heading.unit, *value), book_.Format(style)));
  } else if (look != &look::kBody) {
    CheckXlsx(worksheet_write_blank(sheet_, row_, column, book_.Format(style)));
  }
}

void Sheet::WriteText(lxw_col_t column, std::string_view text, const CellStyle& style) {
  if (text.empty()) return;
  CheckXlsx(worksheet_write_string(sheet_, row_, column, CellText(text).c_str(), book_.Format(style)));
}

void Sheet::WriteProse(lxw_col_t column, std::string text, const Look* look) {
  prose_.push_back({row_, column, std::move(text), look});
}

// LibreOffice does not fit a row's height to wrapped cells when it opens a workbook.
void Sheet::Heighten(std::size_t lines) {
  constexpr std::size_t kMostLines = 20;
  if (tall_row_ != row_) tall_row_lines_ = 1;
  tall_row_ = row_;
  tall_row_lines_ = std::clamp(lines, tall_row_lines_, kMostLines);
  CheckXlsx(worksheet_set_row(sheet_, row_, LXW_DEF_ROW_HEIGHT * static_cast<double>(tall_row_lines_), nullptr));
}

void Sheet::Widen(lxw_col_t column, int letters) {
  if (column >= widths_.size()) widths_.resize(column + 1, kDefaultWidth);
  widths_[column] = std::clamp(letters, widths_[column], kWidestColumn);
}

// Excel does not fit a row's height to merged cells.
void Sheet::PlaceProse(const Prose& prose) {
  int reach = 0;
  for (lxw_col_t column = 0; column < prose.column; ++column) reach += WidthOf(column);
  lxw_col_t last = prose.column;
  int width = WidthOf(last);
  while (last == prose.column || reach + width < kProseWidth) width += WidthOf(++last);

  const std::string text = CellText(prose.text);
  std::size_t lines = 0;
  for (std::string_view rest = text; !rest.empty();) lines += Wrap(TakeUntil(rest, '\n'), width).size();
  CheckXlsx(worksheet_merge_range(sheet_, prose.row, prose.column, prose.row, last, text.c_str(),
                                  book_.Format({prose.look})));
  if (lines > 1)
    CheckXlsx(worksheet_set_row(sheet_, prose.row, LXW_DEF_ROW_HEIGHT * static_cast<double>(lines), nullptr));
}

void Sheet::Finish() {
  for (const Prose& prose : std::exchange(prose_, {})) PlaceProse(prose);
  for (std::size_t i = 0; i < widths_.size(); ++i) {
    const auto column = static_cast<lxw_col_t>(i);
    CheckXlsx(worksheet_set_column(sheet_, column, column, widths_[i], nullptr));
  }
  worksheet_set_landscape(sheet_);
  // More letters across a page would print in under 7 points.
  constexpr int kLettersOnAPage = 200;
  const int pages_across = 1 + std::max(std::reduce(widths_.begin(), widths_.end()) - 1, 0) / kLettersOnAPage;
  worksheet_fit_to_pages(sheet_, static_cast<std::uint16_t>(pages_across), 0);
  if (pages_across > 1) CheckXlsx(worksheet_repeat_columns(sheet_, 0, 0));
  worksheet_set_margins(sheet_, 0.4, 0.4, 0.5, 0.7);
  CheckXlsx(worksheet_set_footer(sheet_, "&L&A&RPage &P of &N"));
}

void Sheet::Continue() {
  Finish();
  sheet_ = book_.AddSheet(title_);
  row_ = 0;
}

}  // namespace effarchive
