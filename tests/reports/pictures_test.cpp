#include <gmock/gmock.h>

#include "base/error.h"
#include "reports/render.h"
#include "reports/svg/axis.h"
#include "reports/svg/chart.h"
#include "reports/svg/point_labels.h"

namespace effarchive {
namespace {

using Pictures = RenderTest;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> TickLabels(const Axis& axis) {
  std::vector<std::string> labels(axis.ticks.size());
  std::ranges::transform(axis.ticks, labels.begin(), &Axis::Tick::label);
  return labels;
}

int Occurrences(std::string_view text, std::string_view part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(Axes, HaveRoundTicksInTheirUnit) {
  EXPECT_THAT(TickLabels(ValueAxis(Unit::kHours, 17'300)), ElementsAre("0", "5k", "10k", "15k", "20k"));
  EXPECT_THAT(TickLabels(ValueAxis(Unit::kCount, 2)), ElementsAre("0", "1", "2"));
  EXPECT_THAT(TickLabels(ValueAxis(Unit::kBytes, 6.0 * kGiB)), ElementsAre("0 B", "2.0 GiB", "4.0 GiB", "6.0 GiB"));
  EXPECT_THAT(TickLabels(SpanAxis(Unit::kStamp, 22.5 * kHour, 26.0 * kHour)),
              ElementsAre("23:00", "1970-01-02", "01:00", "02:00"));
  EXPECT_THAT(TickLabels(LogarithmicAxis(3, 4000)), ElementsAre("1", "10", "100", "1k", "10k"));
}

TEST(PointLabels, InACrowdedCornerKeepApartAndInside) {
  const Box room{0, 0, 600, 250};
  const std::vector<Point> points(8, {500, 248});
  std::vector<Box> earlier;
  for (const std::optional<Box>& place : PlaceLabels(points, std::vector<std::string>(8, "user0001"), room)) {
    const Box box = place.value_or(Box{-1, -1, 0, 0});
    EXPECT_TRUE(room.Holds(box));
    for (const Box& other : earlier) EXPECT_FALSE(box.Overlaps(other));
    earlier.push_back(box);
  }
}

TEST(PointLabels, TakeTheSideThatHidesNoPoint) {
  const std::vector<Point> points{{300, 100}, {320, 100}};
  const std::vector<std::string> labels{"user0001"};
  EXPECT_EQ(PlaceLabels(points, labels, {0, 0, 600, 250}).front().value_or(Box()).right, 293);
}

TEST_F(Pictures, ALineBreaksAtAnUnknownValue) {
  const Table load{"Load",
                   {{"t", "", Unit::kSeconds}, {"cn1", "", Unit::kNumber}},
                   {{0, 1}, {1, 2}, {2, {}}, {3, 8}, {4, 8}, {5, {}}, {6, 1}}};
  const std::string svg = SvgOfChart({Chart::Kind::kLines, load});
  EXPECT_EQ(Occurrences(svg, "<polyline"), 2);
  EXPECT_EQ(Occurrences(svg, "<circle"), 1);
}

TEST_F(Pictures, EveryKindSurvivesZerosAndNothing) {
  using enum Chart::Kind;
  const std::vector<Heading> headings{{"a", "", Unit::kNumber}, {"b", "", Unit::kNumber}, {"c", "", Unit::kNumber}};
  for (const Chart::Kind kind : {kColumns, kBars, kLines, kScatter, kHeatMap}) {
    EXPECT_THAT(SvgOfChart({kind, {"", headings, {{1, 1, {}}, {2, 0, 0}}}}), Not(testing::ContainsRegex("nan|inf")));
    EXPECT_THAT(SvgOfChart({kind, {"", headings, {{1, {}, {}}}}}), HasSubstr("Nothing was measured"));
  }
}

TEST_F(Pictures, TextCannotBecomeMarkup) {
  const std::string attack = "</title><script>\"&";
  const Table table{attack, {{attack, attack}, {"n", attack, Unit::kCount}}, {{attack, 1}}};
  const Facts facts{{{{attack}, attack, attack}}};
  const Document document{attack, {{attack, attack, {table, facts, Paragraph{attack}, Chart{.data = table}}}}, attack};
  const std::string page = Render(document, kHtmlFormat);
  EXPECT_EQ(Occurrences(page, "<script>"), 1);
  EXPECT_THAT(page, HasSubstr("<td>&lt;/title&gt;&lt;script&gt;&quot;&amp;</td>"));
  EXPECT_THAT(Render(document, kSvgFormat), Not(HasSubstr("<script>")));
}

TEST_F(Pictures, APageKeepsExactValues) {
  EXPECT_THAT(Render(Ranking(), kHtmlFormat), HasSubstr(R"(<td class="poor" data-value="14.285714">14.3%</td>)"));
}

TEST_F(Pictures, SvgNeedsAChart) {
  EXPECT_THROW(Render(OneJob(), kSvgFormat), Error);
  EXPECT_FALSE(std::filesystem::exists(file_));
}

}  // namespace
}  // namespace effarchive
