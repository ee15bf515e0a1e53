#pragma once

#include <xlsxwriter.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reports/output.h"
#include "reports/palette.h"
#include "reports/temporary_folder.h"
#include "result/table.h"

namespace effarchive {

struct Look {
  bool is_bold = false, wraps = false, is_centred = false, has_rule_above = false, is_code = false;
  double size = 0;  // Zero, here and for a colour, leaves Excel's own.
  Rgb colour = 0, fill = 0;
};

namespace look {
inline constexpr Look kBody;
inline constexpr Look kWrapped{.wraps = true};
inline constexpr Look kHeader{.is_bold = true, .wraps = true, .is_centred = true, .colour = kWhite, .fill = 0x24476F};
inline constexpr Look kTotal{.is_bold = true, .has_rule_above = true};
inline constexpr Look kTitle{.is_bold = true, .size = 16};
inline constexpr Look kSubtitle{.is_bold = true, .size = 12, .colour = kBlue};
inline constexpr Look kLabel{.is_bold = true};
inline constexpr Look kNote{.wraps = true, .colour = kFaintColour};
inline constexpr Look kWarning{.wraps = true, .fill = 0xFFEBD6};
inline constexpr Look kCode{.wraps = true, .is_code = true};
inline constexpr Look kPoor{.colour = kDarkRed};
}  // namespace look

struct CellStyle {
  const Look* look;
  std::string_view number_format;
  bool stands_right = false;

  friend auto operator<=>(const CellStyle&, const CellStyle&) = default;
};

// Owns a libxlsxwriter workbook and its cell formats.
class Workbook {
 public:
  // A streaming workbook holds one row in memory, so its rows must be written in order.
  Workbook(Output& output, bool is_streaming);
  ~Workbook();
  Workbook(const Workbook&) = delete;
  Workbook& operator=(const Workbook&) = delete;

  // Under the nearest name that Excel allows and no other sheet has.
  lxw_worksheet* AddSheet(std::string_view title);
  lxw_chart* AddChart(std::uint8_t type) { return workbook_add_chart(book_, type); }
  lxw_format* Format(const CellStyle& style);
  // Gives the finished file to the output.
  void Close();

 private:
  Output& output_;
  TemporaryFolder folder_;  // libxlsxwriter writes only to a file that it opens itself.
  lxw_workbook* book_ = nullptr;
  std::vector<std::FILE*> streamed_rows_;  // The library's own file of each sheet.
  std::set<std::string> lowercase_names_;
  std::map<CellStyle, lxw_format*> formats_;
};

// Throws an Error for anything but success.
void CheckXlsx(lxw_error status);

}  // namespace effarchive
