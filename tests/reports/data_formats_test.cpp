#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "reports/render.h"

namespace effarchive {
namespace {

class DataFormats : public RenderTest {
 protected:
  std::string CsvOf(Unit unit, const Cell& cell) {
    const std::string text = Render(OneCell(unit, cell), kCsvFormat);
    return text.substr(2, text.size() - 3);
  }
};

TEST_F(DataFormats, CsvHasNamesEveryRowAndNoTotal) {
  EXPECT_EQ(Render(Ranking(), kCsvFormat),
            "account,jobs,core_hours,cpu_eff\nphysics,1200,45678.900,91.250\n生物,3,2.500,\nchem,7,10,14.285714\n");
}

TEST_F(DataFormats, NumbersArePlainAndExact) {
  EXPECT_EQ(CsvOf(Unit::kBytes, 9007199254740993), "9007199254740993");
  EXPECT_EQ(CsvOf(Unit::kHours, 1 / 3600.0), "0.000278");
  EXPECT_EQ(CsvOf(Unit::kPercent, 2e-8), "0.000000020000");
  EXPECT_EQ(CsvOf(Unit::kPercent, -0.5), "-0.500");
  EXPECT_EQ(CsvOf(Unit::kHours, 9.9999999), "10.000");
  EXPECT_EQ(CsvOf(Unit::kHours, 1e20), "100000000000000000000.000");
  EXPECT_EQ(CsvOf(Unit::kNumber, std::nan("")), "\"\"");
  EXPECT_EQ(CsvOf(Unit::kStamp, 1741053360), "2025-03-04T01:56:00");
  EXPECT_EQ(CsvOf(Unit::kDate, 1741053360), "2025-03-04");
  EXPECT_EQ(CsvOf(Unit::kMonth, 1741053360), "2025-03");
}

TEST_F(DataFormats, CsvTextStaysText) {
  EXPECT_EQ(CsvOf(Unit::kText, "=1+1"), "'=1+1");
  EXPECT_EQ(CsvOf(Unit::kText, " @x"), "' @x");
  EXPECT_EQ(CsvOf(Unit::kText, "-a,\"b\"\nc"), "\"'-a,\"\"b\"\"\nc\"");
  EXPECT_EQ(CsvOf(Unit::kText, "a;=b"), "\"a;=b\"");
  EXPECT_EQ(CsvOf(Unit::kText, "\x1b[2Jcaf\xe9"), "␛[2Jcaf\uFFFD");
}

TEST_F(DataFormats, JsonIsAnArrayOfObjects) {
  EXPECT_THAT(Render(Ranking(), kJsonFormat),
              testing::HasSubstr(R"(  {"account": "生物", "jobs": 3, "core_hours": 2.500, "cpu_eff": null},)"));
  EXPECT_EQ(Render(Table{.headings = {{"x"}}}, kJsonFormat), "[]\n");
  EXPECT_EQ(Render(OneCell(Unit::kDate, 0), kJsonFormat), "[\n  {\"x\": \"1970-01-01\"}\n]\n");
  EXPECT_EQ(Render(OneCell(Unit::kText, "\"\\\n\x1b\xff"), kJsonLinesFormat),
            "{\"x\": \"\\\"\\\\\\n\\u001b\uFFFD\"}\n");
}

TEST_F(DataFormats, JsonOfADocumentIsKeyedBySection) {
  EXPECT_EQ(Render(OneJob(), kJsonFormat), R"({
  "job": {
    "state": "TIMEOUT",
    "cpu_eff": 25
  },
  "steps": [
    {"step": "batch", "elapsed_s": 90}
  ],
  "notes": [
    "It ran out of time."
  ]
}
)");
}

TEST_F(DataFormats, CsvOfADocumentLosesNoValue) {
  EXPECT_EQ(Render(OneJob(), kCsvFormat),
            "section,table,row,name,value\njob,,,state,TIMEOUT\njob,,,cpu_eff,25\nsteps,,1,step,batch\n"
            "steps,,1,elapsed_s,90\nnotes,,,note,It ran out of time.\n");
  const Document one_table{"", {{"ranking", "", {Paragraph{"Prose."}, Ranking()}}}};
  EXPECT_EQ(Render(one_table, kCsvFormat), Render(Ranking(), kCsvFormat));
}

TEST_F(DataFormats, MarkdownShowsMarkupAsText) {
  EXPECT_EQ(Render(OneCell(Unit::kText, "<b>|[a](b)_c_d"), kMarkdownFormat),
            "| X |\n|---|\n| \\<b\\>\\|\\[a\\](b)\\_c_d |\n");
  const Document code{"", {{"", "", {Paragraph{"```\nx", Paragraph::Tone::kCode}}}}};
  EXPECT_EQ(Render(code, kMarkdownFormat), "``````\n```\nx\n``````\n");
}

TEST(FormatNames, ComeFromOptionsAndExtensions) {
  EXPECT_EQ(ParseOutputFormat("CSV", {}).name, kCsvFormat.name);
  EXPECT_EQ(OutputFormatOfFile("a/b.md").name, kMarkdownFormat.name);
  EXPECT_EQ(OutputFormatOfFile("b.jsonl").name, kJsonLinesFormat.name);
  EXPECT_EQ(OutputFormatOfFile("/dev/stdout").name, kTerminalFormat.name);
  EXPECT_THROW(OutputFormatOfFile("b.xls"), Error);
  EXPECT_THROW(ParseOutputFormat("yaml", {"csv"}), Error);
}

}  // namespace
}  // namespace effarchive
