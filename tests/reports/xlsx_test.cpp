#include <gmock/gmock.h>

#include <cstdio>

#include "reports/render.h"
#include "reports/xlsx/table.h"

namespace effarchive {
namespace {

using testing::HasSubstr;
using testing::Not;

class Xlsx : public RenderTest {
 protected:
  std::string Part(const std::string& name) {
    FILE* pipe = popen(("unzip -p '" + file_.native() + "' xl/" + name + ".xml").c_str(), "r");
    std::string xml;
    for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) xml += static_cast<char>(byte);
    EXPECT_EQ(pclose(pipe), 0);
    return xml;
  }

  std::string SheetOf(Unit unit, const Cell& cell) {
    Render(OneCell(unit, cell), kXlsxFormat);
    return Part("worksheets/sheet1");
  }
};

TEST_F(Xlsx, QuantitiesAreInExcelsMeasures) {
  EXPECT_THAT(SheetOf(Unit::kPercent, 12.5), HasSubstr("<v>0.125</v>"));
  EXPECT_THAT(SheetOf(Unit::kSeconds, 36 * kHour), HasSubstr("<v>1.5</v>"));
  EXPECT_THAT(SheetOf(Unit::kStamp, 1735732800), HasSubstr("<v>45658.5</v>"));
  EXPECT_THAT(SheetOf(Unit::kHours, {}), Not(HasSubstr("<v>")));
}

TEST_F(Xlsx, TextStaysText) {
  EXPECT_THAT(SheetOf(Unit::kText, "=1+1"), testing::AllOf(HasSubstr("<t>=1+1</t>"), Not(HasSubstr("<f>"))));
  EXPECT_THAT(SheetOf(Unit::kText, "<r>a</r>"), HasSubstr("<t>&lt;r&gt;a&lt;/r&gt;</t>"));
  EXPECT_THAT(SheetOf(Unit::kText, "a_x0041_\x01\xff"), HasSubstr("<t>a_x005F_x0041_␁\uFFFD</t>"));
  EXPECT_THAT(SheetOf(Unit::kText, std::string(40'000, 'a')), HasSubstr("a…</t>"));
}

TEST_F(Xlsx, ARowIsAsTallAsItsWrappedText) {
  const std::string word(40, 'a');
  EXPECT_THAT(SheetOf(Unit::kText, word + " " + word + " " + word), HasSubstr(R"(ht="45")"));
}

TEST_F(Xlsx, AFormulaCarriesItsValue) {
  Render(Ranking(), kXlsxFormat);
  EXPECT_THAT(Part("worksheets/sheet1"), HasSubstr("<f>SUM(C2:C4)</f><v>45691.4</v>"));
}

TEST_F(Xlsx, ALongTableContinuesOnAnotherSheet) {
  Table table = Ranking();
  table.title = "By a/c";
  Output output(file_);
  OpenXlsxTable(output, /*rows_per_sheet=*/3)->Write(table);
  output.Commit();
  EXPECT_THAT(Part("workbook"), HasSubstr(R"(name="By a c 2")"));
  EXPECT_THAT(Part("worksheets/sheet1"), Not(HasSubstr(">chem<")));
  EXPECT_THAT(Part("worksheets/sheet2"), testing::AllOf(HasSubstr("Account"), HasSubstr(">chem<")));
}

TEST_F(Xlsx, AChartIsTiedToCells) {
  const Table hours{"=Hours", {{"account"}, {"hours", "", Unit::kHours}}, {{"a", 1}, {"b", 2}}};
  Render(Document{"", {{"s", "S", {Chart{.data = hours}}}}}, kXlsxFormat);
  EXPECT_THAT(Part("charts/chart1"), HasSubstr("<c:f>'Chart data'!$B$3:$B$4</c:f>"));
  EXPECT_THAT(Part("charts/chart1"), Not(HasSubstr("<c:f>Hours")));
}

}  // namespace
}  // namespace effarchive
