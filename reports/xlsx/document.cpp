#include <algorithm>
#include <array>
#include <vector>

#include "base/unicode.h"
#include "reports/blocks.h"
#include "reports/cells.h"
#include "reports/writer.h"
#include "reports/xlsx/chart.h"
#include "reports/xlsx/sheet.h"
#include "reports/xlsx/table.h"

namespace effarchive {
namespace {

// Two charts stand side by side. Excel's own size is 480 by 288 pixels, and a row is 20 high.
constexpr int kChartPixelsWide = 600, kChartRows = 17;

// Where a chart goes, once the sheet with its cells exists.
struct ChartPlace {
  const Chart* chart;
  lxw_worksheet* sheet;
  lxw_row_t row;
  bool is_on_right;
};

class SectionSheet {
 public:
  SectionSheet(Workbook& book, const Section& section, std::vector<ChartPlace>& places)
      : section_(section), sheet_(book, section.title.empty() ? section.name : section.title), places_(places) {
    for (const Block& block : section.blocks) {
      const auto* table = std::get_if<Table>(&block);
      if (table && (!longest_ || table->rows.size() > longest_->rows.size())) longest_ = table;
    }
  }

  void Write(const Document& document) {
    worksheet_gridlines(sheet_.handle(), IsList() ? LXW_SHOW_SCREEN_GRIDLINES : LXW_HIDE_ALL_GRIDLINES);
    const bool has_both = !section_.title.empty() && !document.title.empty();
    sheet_.WriteText(0, document.title + (has_both ? ": " : "") + section_.title, {&look::kTitle});
    CheckXlsx(worksheet_set_row(sheet_.handle(), 0, 24, nullptr));
    sheet_.Advance();
    if (!document.subtitle.empty()) Write(Note(document.subtitle));
    for (const Block& block : section_.blocks) {
      std::visit([this](const auto& part) { Write(part); }, block);
    }
    sheet_.Finish();
    if (page_breaks_.empty()) return;
    page_breaks_.push_back(0);  // The list's end.
    CheckXlsx(worksheet_set_h_pagebreaks(sheet_.handle(), page_breaks_.data()));
  }

 private:
  // One table, with a few words above it and perhaps charts below, so that its headings can stay in view.
  bool IsList() const {
    const auto is_prose = [](const Block& block) { return std::holds_alternative<Paragraph>(block); };
    const auto is_chart = [](const Block& block) { return std::holds_alternative<Chart>(block); };
    const auto first = std::ranges::find_if_not(section_.blocks, is_prose);
    return longest_ && std::get_if<Table>(&*first) == longest_ &&
           std::all_of(first + 1, section_.blocks.end(), is_chart);
  }

  void Write(const Paragraph& paragraph) {
    constexpr std::array kLookOfTone{&look::kWrapped, &look::kNote, &look::kWarning, &look::kCode};
    if (!follows_prose_) StartBlock(1);
    sheet_.WriteProse(0, paragraph.text, kLookOfTone.at(static_cast<std::size_t>(paragraph.tone)));
    sheet_.Advance();
    follows_prose_ = true;
  }

  void Write(const Facts& facts) {
    StartBlock(facts.facts.size() + 1);
    WriteSubtitle(facts.title);
    for (const Fact& fact : facts.facts) {
      sheet_.WriteText(0, TitleOf(fact.heading), {&look::kLabel});
      sheet_.Widen(0, DisplayWidth(Printable(TitleOf(fact.heading))) + 4);
      if (const auto* text = std::get_if<std::string>(&fact.value)) {
        sheet_.WriteProse(1, fact.remark.empty() ? *text : *text + "  " + fact.remark, &look::kWrapped);
      } else {
        sheet_.WriteValue(1, fact.heading, IsKnown(fact.value) ? fact.value : Cell("unknown"), &look::kBody);
        if (!fact.remark.empty()) sheet_.WriteProse(2, fact.remark, &look::kNote);
      }
      sheet_.Advance();
    }
  }

  void Write(const Table& table) {
    if (!IsList()) StartBlock(table.rows.size() + 5);
    WriteSubtitle(table.title);
    WriteXlsxTable(sheet_, table, {.has_filter = &table == longest_, .is_frozen = IsList()});
    follows_prose_ = false;
  }

  void Write(const Chart& chart) {
    if (HasNothingToDraw(chart)) {
      Write(Note(chart.data.title + ": " + std::string(kNothingToDraw)));
    } else if (chart.kind == Chart::Kind::kHeatMap) {
      StartBlock(chart.data.rows.size() + 4);
      WriteSubtitle(chart.data.title);
      WriteXlsxHeatMap(chart, sheet_);
    } else if (HasRoomOnRight()) {
      places_.push_back({&chart, sheet_.handle(), places_.back().row, /*is_on_right=*/true});
    } else {
      StartBlock(kChartRows);
      places_.push_back({&chart, sheet_.handle(), sheet_.row(), /*is_on_right=*/false});
      sheet_.Advance(kChartRows);
    }
  }

  bool HasRoomOnRight() {
    return !places_.empty() && places_.back().sheet == sheet_.handle() && !places_.back().is_on_right &&
           places_.back().row + kChartRows == sheet_.row();
  }

  void WriteSubtitle(const std::string& title) {
    if (title.empty()) return;
    sheet_.WriteText(0, title, {&look::kSubtitle});
    sheet_.Advance();
  }

  // Leaves a row free, and starts a new printed page where a block of `rows` would be torn.
  void StartBlock(std::size_t rows) {
    constexpr lxw_row_t kRowsOnAPage = 50;
    follows_prose_ = false;
    const lxw_row_t used = sheet_.row() - (page_breaks_.empty() ? 0 : page_breaks_.back());
    if (used + rows > kRowsOnAPage && used > kRowsOnAPage / 4) page_breaks_.push_back(sheet_.row());
    sheet_.Advance();
  }

  const Section& section_;
  Sheet sheet_;
  std::vector<ChartPlace>& places_;
  const Table* longest_ = nullptr;
  std::vector<lxw_row_t> page_breaks_;
  bool follows_prose_ = true;
};

void PlaceCharts(Workbook& book, std::span<const ChartPlace> places) {
  Sheet data_sheet(book, "Chart data");
  for (const ChartPlace& place : places) {
    std::string description = Printable(place.chart->data.title);
    lxw_chart_options options{.x_offset = place.is_on_right ? kChartPixelsWide + 12 : 2,
                              .x_scale = kChartPixelsWide / 480.0,
                              .y_scale = (kChartRows * 20 - 6) / 288.0,
                              .object_position = LXW_OBJECT_MOVE_DONT_SIZE,
                              .description = description.data()};
    CheckXlsx(worksheet_insert_chart_opt(place.sheet, place.row, 0, AddXlsxChart(*place.chart, data_sheet), &options));
  }
  data_sheet.Finish();
}

// A sheet a section, and a last one with the cells that the charts are drawn from.
void WriteXlsxDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  Workbook book(output, /*is_streaming=*/false);
  std::vector<ChartPlace> places;
  for (const Section& section : document.sections) {
    if (!section.blocks.empty()) SectionSheet(book, section, places).Write(document);
  }
  if (!places.empty()) PlaceCharts(book, places);
  book.Close();
}

}  // namespace

const OutputFormat kXlsxFormat{.name = "xlsx",
                               .extension = "xlsx",
                               .open_table = [](Output& output, const TerminalStyle&) { return OpenXlsxTable(output); },
                               .write_document = WriteXlsxDocument,
                               .has_pictures = true};

}  // namespace effarchive
