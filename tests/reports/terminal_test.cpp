#include <gmock/gmock.h>

#include "reports/render.h"

namespace effarchive {
namespace {

using Terminal = RenderTest;
using testing::HasSubstr;

TEST_F(Terminal, AlignsByDisplayWidth) {
  EXPECT_EQ(Render(Ranking(), kTerminalFormat),
            "Account   Jobs  Core-hours  CPU eff\n"
            "───────────────────────────────────\n"
            "physics  1,200      45,679    91.2%\n"
            "生物         3         2.5      ---\n"
            "chem         7        10.0    14.3%\n"
            "───────────────────────────────────\n"
            "Total    1,210      45,691    88.0%\n");
}

TEST_F(Terminal, ColoursGoodAndPoorValues) {
  const std::string text = Render(Ranking(), kTerminalFormat, {.has_colour = true});
  EXPECT_THAT(text, HasSubstr("\x1b[32m91.2%"));
  EXPECT_THAT(text, HasSubstr("\x1b[31m14.3%"));
  EXPECT_THAT(Render(OneJob(), kTerminalFormat, {.has_colour = true}), HasSubstr("\x1b[31mTIMEOUT"));
}

TEST_F(Terminal, DropsColumnsInOrderAndSaysSo) {
  const std::string text = Render(Ranking(), kTerminalFormat, {.width = 30});
  EXPECT_THAT(text, testing::StartsWith("Account  Core-hours  CPU eff\n"));
  EXPECT_THAT(text, testing::EndsWith("No room for: jobs\n"));
}

TEST_F(Terminal, ShortensTextOnlyWhereThereIsAWidth) {
  const Table table = OneCell(Unit::kText, std::string(200, 'a'));
  EXPECT_THAT(Render(table, kTerminalFormat), HasSubstr(std::string(200, 'a')));
  EXPECT_THAT(Render(table, kTerminalFormat, {.width = 12}), HasSubstr("\naaaaaaaaaaa…\n"));
}

TEST_F(Terminal, DisarmsEscapesAndBrokenBytes) {
  EXPECT_THAT(Render(OneCell(Unit::kText, "\x1b]0;x\a\xc2\x9b\xff\n"), kTerminalFormat),
              HasSubstr("␛]0;x␇\uFFFD\uFFFD␊\n"));
}

TEST_F(Terminal, StreamsLongTablesWithoutCuttingLateValues) {
  Table table = OneCell(Unit::kCount, 1);
  table.rows.resize(10'500, table.rows.front());
  table.rows.push_back({1234567});
  EXPECT_THAT(Render(table, kTerminalFormat), testing::EndsWith("\n1\n1,234,567\n"));
}

TEST_F(Terminal, ShowsADocument) {
  EXPECT_EQ(Render(OneJob(), kTerminalFormat),
            "Job 7\n\n"
            "State  TIMEOUT\n"
            "CPU    █████···············  25.0%  of 4 cores\n\n"
            "Steps\n"
            "Step    Elapsed\n"
            "───────────────\n"
            "batch  00:01:30\n\n"
            "Warning: It ran out of time.\n");
}

TEST_F(Terminal, LeavesAGapInASparkline) {
  const Table load{"Load", {{"t", "", Unit::kSeconds}, {"cn1", "", Unit::kNumber}}, {{0, 0}, {1, {}}, {2, 4}, {3, 8}}};
  const Document document{"", {{"", "", {Chart{Chart::Kind::kLines, load}}}}};
  EXPECT_THAT(Render(document, kTerminalFormat), HasSubstr("cn1  ▁ ▅█\n"));
}

}  // namespace
}  // namespace effarchive
