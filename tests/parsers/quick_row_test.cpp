#include "parsers/slurm/sacct/quick_row.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "parsers/slurm/sacct/row.h"

namespace effarchive::sacct {
namespace {

using Texts = std::vector<std::string>;

std::optional<Texts> SplitQuickly(const Layout& layout, const std::string& line, char padding = '7') {
  const std::string padded = line + std::string(kPiecePadding, padding);
  QuickRow row(layout);
  if (!row.Split({padded.data(), line.size()})) return std::nullopt;
  Texts cells;
  for (std::size_t i = 0; i < layout.columns.size(); ++i) cells.emplace_back(row.cells()[i]);
  return cells;
}

// Rows of random columns, whose cells are mostly such as sacct prints there, and else meant to confuse.
class RowMaker {
 public:
  explicit RowMaker(std::uint64_t seed) : random_(seed) {
    constexpr std::array kNames{"User",  "Partition", "JobName", "Comment", "NodeList",  "State",          "ExitCode",
                                "Start", "Elapsed",   "MaxRSS",  "ReqTRES", "AllocTRES", "TRESUsageInTot", "JobIDRaw"};
    for (std::size_t more = 1 + random_() % 6; more > 0; --more) {
      columns.push_back(random_() % 20 == 0 ? Column() : *FindColumn(kNames[random_() % kNames.size()]));
    }
    columns.insert(columns.begin() + random_() % 2, *FindColumn("JobID"));
  }

  std::string Row(const Layout& layout, int quoted_percent) {
    Texts cells;
    for (const Column& column : columns) {
      std::string cell = Cell(random_() % 12 == 0 ? static_cast<Shape>(random_() % kCells.size()) : column.shape);
      if (std::cmp_less(random_() % 100, quoted_percent)) cell = fmt::format("\"{}\"", cell);
      if (!layout.widths.empty()) cell = fmt::format(fmt::runtime(random_() % 4 ? "{:>20.20}" : "{:<20}"), cell);
      cells.push_back(cell);
    }
    return fmt::format("{}", fmt::join(cells, layout.delimiter.empty() ? " " : layout.delimiter));
  }

  std::vector<Column> columns{};

 private:
  // By shape.
  static constexpr std::array<std::string_view, 11> kCells{
      "7;7.batch;7_[1,3-5];7_[1%2];7+1",
      "4;;1024K;2.50G;4000Mc;Unknown",
      "01:02:03;;1-02:03:04;02:03.456;UNLIMITED",
      "2025-01-01T00:00:00;1735689600;None;2025-01-01 00:00",
      "COMPLETED;CANCELLED by 7;FAILED",
      "0:0;1:0",
      "ann;;u12",
      "cpu;;cpu,gpu",
      "cpu=4,mem=8G,node=1;;billing=4,cpu=4,gres/gpu:a100=1,gres/gpu=1;billing=1,cpu=1,gres/gpu=1,gres/gpumem=2,mem=1G;"
      "node=1,cpu=4;vmem=1;cpu=00:00:01,fs/disk=2;bb/x=1,cpu=1;cpu=1,cpu=1;cpu=1,gres/x",
      "cn01;cn[01,03-04];None assigned;cn01,cn02;a[1,2],b[3,4];r[1,2]n[3,4];cn[1+,2]",
      "fit;;lr=0.1;mem=4;a,b;run[1];run[1,2];run[;my job;a name that is longer than thirty-two bytes"};

  std::string Cell(Shape shape) {
    Cells choices;
    SplitCells(kCells[static_cast<std::size_t>(shape)], ";", choices);
    std::string cell(choices[random_() % choices.size()]);
    constexpr std::string_view kStrays = " \t,\"[]=+:7";
    if (random_() % 12 == 0) cell.insert(random_() % (cell.size() + 1), 1, kStrays[random_() % kStrays.size()]);
    return cell;
  }

  std::mt19937_64 random_;
};

RC_GTEST_PROP(QuickRow, NeverDisagreesWithTheRowSplitter, (std::uint64_t seed)) {
  RowMaker maker(seed);
  for (const auto& [delimiter, quoted_percent] : {std::pair{",", 0}, {",", 60}, {";", 100}, {"", 0}}) {
    Layout layout(maker.columns, delimiter);
    if (layout.delimiter.empty()) layout.widths.assign(layout.columns.size(), 20);
    RowSplitter splitter(layout);
    for (int i = 0; i < 100; ++i) {
      const std::string line = maker.Row(layout, quoted_percent);
      const std::optional<Texts> cells = SplitQuickly(layout, line, "7,\" ="[i % 5]);
      if (!cells) continue;
      const bool is_aligned = splitter.Split(line) == RowSplitter::Outcome::kAligned;
      if (!is_aligned || !std::ranges::equal(*cells, splitter.cells()) || splitter.LeavesQuoteOpen(line)) RC_FAIL(line);
    }
  }
}

TEST(QuickRow, SplitsWhatSacctAndSpreadsheetsWrite) {
  Layout layout(ParseFieldList("JobID,ReqTRES,AllocTRES,NodeList,JobName"), ",");
  const Texts cells{"7_[1,3]", "cpu=4,node=1", "cpu=4,gres/gpu:a100=1,gres/gpu=1", "cn[1,3]", "my job"};
  EXPECT_EQ(SplitQuickly(layout, fmt::format("{}", fmt::join(cells, ","))), cells);
  EXPECT_EQ(SplitQuickly(layout, fmt::format("\"{}\"", fmt::join(cells, "\",\""))), cells);
  layout.delimiter.clear();
  layout.widths.assign(cells.size(), 40);
  EXPECT_EQ(SplitQuickly(layout, fmt::format("{:>40} ", fmt::join(cells, " "))), cells);
}

}  // namespace
}  // namespace effarchive::sacct
