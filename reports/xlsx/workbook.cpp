#include "reports/xlsx/workbook.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

#include "base/error.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "reports/xlsx/wholeness.h"
#include "system/interruption.h"

namespace effarchive {
namespace {

constexpr std::string_view kScratchHint = "a workbook is assembled in the folder that TMPDIR names; is there room?";

Error CutShort() { return Error("cannot write the workbook: a part of it was cut short", std::string(kScratchHint)); }

void ApplyLook(lxw_format* format, const Look& look) {
  format_set_align(format, look.is_centred ? LXW_ALIGN_VERTICAL_CENTER : LXW_ALIGN_VERTICAL_TOP);
  if (look.is_bold) format_set_bold(format);
  if (look.wraps) format_set_text_wrap(format);
  if (look.has_rule_above) format_set_top(format, LXW_BORDER_THIN);
  if (look.is_code) format_set_font_name(format, "Consolas");
  if (look.size > 0) format_set_font_size(format, look.size);
  if (look.colour != 0) format_set_font_color(format, look.colour);
  if (look.fill != 0) format_set_bg_color(format, look.fill);
}

// Excel allows 31 UTF-16 units; this leaves room for a number.
std::string AllowedSheetName(std::string_view title) {
  constexpr std::size_t kLongest = 26;
  const std::string printable = Printable(Trim(title));
  std::string name;
  for (std::string_view rest = printable; !rest.empty() && name.size() < kLongest - 1;) {
    const bool is_forbidden = std::string_view("[]:*?/\\'").find(rest.front()) != std::string_view::npos;
    const char32_t character = TakeCharacter(rest);
    AppendCharacter(name, is_forbidden ? U' ' : character);
  }
  return Trim(name).empty() ? "Sheet" : std::string(Trim(name));
}

}  // namespace

void CheckXlsx(lxw_error status) {
  if (status != LXW_NO_ERROR) {
    throw Error(fmt::format("cannot write the workbook: {}", lxw_strerror(status)), std::string(kScratchHint));
  }
}

Workbook::Workbook(Output& output, bool is_streaming) : output_(output) {
  if (output.IsTerminal()) throw Error("a workbook cannot be shown in a terminal", "add -o FILE.xlsx");
  std::string folder = folder_.path();
  lxw_workbook_options options{.constant_memory = is_streaming, .tmpdir = folder.data()};
  book_ = workbook_new_opt((folder_.path() / "book.xlsx").c_str(), &options);
  if (!book_) CheckXlsx(LXW_ERROR_MEMORY_MALLOC_FAILED);
}

Workbook::~Workbook() {
  if (book_) lxw_workbook_free(book_);
}

lxw_worksheet* Workbook::AddSheet(std::string_view title) {
  const std::string stem = AllowedSheetName(title);
  std::string name = stem;
  for (int number = 2; !lowercase_names_.insert(Lowercase(name)).second; ++number) {
    name = fmt::format("{} {}", stem, number);
  }
  const Uninterrupted step;  // Once its folder is gone, the library would leave the sheet's file in another.
  lxw_worksheet* sheet = workbook_add_worksheet(book_, name.c_str());
  if (!sheet) CheckXlsx(LXW_ERROR_CREATING_TMPFILE);
  if (sheet->optimize_tmpfile) streamed_rows_.push_back(sheet->optimize_tmpfile);
  return sheet;
}

lxw_format* Workbook::Format(const CellStyle& style) {
  lxw_format*& format = formats_[style];
  if (format) return format;
  format = workbook_add_format(book_);
  ApplyLook(format, *style.look);
  if (!style.number_format.empty()) format_set_num_format(format, std::string(style.number_format).c_str());
  format_set_align(format, style.stands_right ? LXW_ALIGN_RIGHT : LXW_ALIGN_LEFT);
  if (!style.stands_right) format_set_indent(format, 1);  // Keeps text off the number to its left.
  return format;
}

void Workbook::Close() {
  // Rows that were lost while the disk was full for a moment would leave no other sign.
  const auto has_lost_rows = [](std::FILE* rows) { return std::fflush(rows) != 0 || std::ferror(rows) != 0; };
  if (std::ranges::any_of(streamed_rows_, has_lost_rows)) throw CutShort();
  CheckXlsx(workbook_close(std::exchange(book_, nullptr)));
  if (!IsWholeWorkbook(folder_.path() / "book.xlsx")) throw CutShort();
  std::ifstream file(folder_.path() / "book.xlsx", std::ios::binary);
  std::array<char, 1 << 16> bytes{};
  while (file.read(bytes.data(), bytes.size()).gcount() > 0) {
    output_.Write({bytes.data(), static_cast<std::size_t>(file.gcount())});
  }
  if (!file.eof()) CheckXlsx(LXW_ERROR_READING_TMPFILE);
}

}  // namespace effarchive
