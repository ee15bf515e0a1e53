#include "reports/xlsx/chart.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/unicode.h"
#include "reports/cells.h"
#include "reports/xlsx/table.h"

namespace effarchive {
namespace {

// libxlsxwriter takes a chart's text for a formula if it starts with an equals sign.
std::string ChartText(std::string_view text) { return (text.starts_with('=') ? " " : "") + Printable(text); }

// Over months a line is evenly spaced; over other times it needs a true axis, which only a scatter chart has.
bool HasValuesAcross(const Chart& chart) {
  return chart.kind == Chart::Kind::kScatter ||
         (chart.kind == Chart::Kind::kLines && chart.data.headings[0].unit != Unit::kMonth);
}

std::uint8_t ChartType(const Chart& chart) {
  switch (chart.kind) {
    case Chart::Kind::kBars:
      return LXW_CHART_BAR_STACKED;
    case Chart::Kind::kLines:
      return HasValuesAcross(chart) ? LXW_CHART_SCATTER_STRAIGHT : LXW_CHART_LINE;
    case Chart::Kind::kScatter:
      return LXW_CHART_SCATTER;
    default:
      return LXW_CHART_COLUMN_STACKED;
  }
}

class NativeChart {
 public:
  NativeChart(const Chart& chart, Sheet& data_sheet, lxw_row_t header_row)
      : chart_(chart),
        native_(data_sheet.book().AddChart(ChartType(chart))),
        sheet_name_(data_sheet.handle()->name),
        header_row_(header_row) {}

  lxw_chart* Build() {
    if (chart_.kind == Chart::Kind::kScatter) {
      AddPoints();
    } else {
      AddSeriesAndAxes();
    }
    EndAtCeiling();
    lxw_chart_font title_font{.size = 12, .bold = LXW_TRUE, .color = kInkColour};
    chart_title_set_name(native_, ChartText(chart_.data.title).c_str());
    chart_title_set_name_font(native_, &title_font);
    const bool has_legend = chart_.kind != Chart::Kind::kScatter && chart_.data.headings.size() > 2;
    chart_legend_set_position(native_, has_legend ? LXW_CHART_LEGEND_BOTTOM : LXW_CHART_LEGEND_NONE);
    lxw_chart_line border{.color = kRuleColour};
    chart_chartarea_set_line(native_, &border);
    return native_;
  }

 private:
  lxw_chart_series* AddSeries(lxw_col_t across, lxw_col_t column, std::size_t first, std::size_t end) {
    const auto first_row = static_cast<lxw_row_t>(header_row_ + 1 + first);
    const auto last_row = static_cast<lxw_row_t>(header_row_ + end);
    lxw_chart_series* series = chart_add_series(native_, nullptr, nullptr);
    chart_series_set_categories(series, sheet_name_, first_row, across, last_row, across);
    chart_series_set_values(series, sheet_name_, first_row, column, last_row, column);
    return series;
  }

  void AddSeriesAndAxes() {
    const Table& data = chart_.data;
    for (std::size_t column = 1; column < data.headings.size(); ++column) {
      lxw_chart_series* series = AddSeries(0, static_cast<lxw_col_t>(column), 0, data.rows.size());
      chart_series_set_name_range(series, sheet_name_, header_row_, static_cast<lxw_col_t>(column));
      const Rgb colour = SeriesColour(chart_, column - 1);
      if (chart_.kind == Chart::Kind::kLines) {
        lxw_chart_line line{.color = colour, .width = 2};
        if (HueOf(chart_, column - 1) == Hue::kLimit) line.dash_type = LXW_CHART_LINE_DASH_DASH;
        chart_series_set_line(series, &line);
        if (!HasValuesAcross(chart_)) SetMarker(series, colour, 5);
      } else {
        lxw_chart_fill fill{.color = colour};
        chart_series_set_fill(series, &fill);
      }
    }
    // In a chart of lying bars, libxlsxwriter's x axis is still the horizontal one.
    const bool is_lying = chart_.kind == Chart::Kind::kBars;
    lxw_chart_axis* places = is_lying ? native_->y_axis : native_->x_axis;
    StyleAxis(places, chart_.across_title, data.headings[0], /*has_grid=*/false);
    StyleAxis(is_lying ? native_->x_axis : native_->y_axis, chart_.value_title, data.headings[1], /*has_grid=*/true);
    if (is_lying) {
      chart_axis_set_reverse(places);
      chart_axis_set_crossing_max(places);  // Or the reversal would put the values on top.
    }
    if (chart_.kind != Chart::Kind::kLines) chart_set_series_gap(native_, 35);
    if (HasValuesAcross(chart_)) {
      chart_axis_set_min(places, ExcelValue(data.headings[0].unit, FiniteValue(data.rows.front()[0]).value_or(0)));
      chart_axis_set_max(places, ExcelValue(data.headings[0].unit, FiniteValue(data.rows.back()[0]).value_or(0)));
    }
  }

  void AddPoints() {
    const Table& data = chart_.data;
    const std::size_t labelled = std::min(kLabelledPoints, data.rows.size());
    if (labelled < data.rows.size()) {
      SetMarker(AddSeries(1, 2, labelled, data.rows.size()), kBlue, data.rows.size() < 200 ? 7 : 4);
    }
    // A series a point, so that each is named after its cell.
    for (std::size_t row = 0; row < labelled; ++row) {
      lxw_chart_series* series = AddSeries(1, 2, row, row + 1);
      chart_series_set_name_range(series, sheet_name_, static_cast<lxw_row_t>(header_row_ + 1 + row), 0);
      SetMarker(series, kOrange, 7);
      std::string name = ChartText(Readable(data.headings[0], data.rows[row][0]));
      lxw_chart_data_label label{.value = name.data()};
      std::array<lxw_chart_data_label*, 2> labels{&label, nullptr};
      chart_series_set_labels(series);
      CheckXlsx(chart_series_set_labels_custom(series, labels.data()));
      chart_series_set_labels_position(series,
                                       row % 2 == 0 ? LXW_CHART_LABEL_POSITION_ABOVE : LXW_CHART_LABEL_POSITION_BELOW);
      lxw_chart_font font{.size = 8};
      chart_series_set_labels_font(series, &font);
    }
    StyleAxis(native_->x_axis, TitleOf(data.headings[1]), data.headings[1], /*has_grid=*/true);
    StyleAxis(native_->y_axis, TitleOf(data.headings[2]), data.headings[2], /*has_grid=*/true);
    double smallest = std::max(1.0, LargestIn(data.rows, 1));
    for (const Row& row : data.rows) {
      if (const Real x = FiniteValue(row[1]); x > 0) smallest = std::min(smallest, x.value_or(0));
    }
    chart_axis_set_log_base(native_->x_axis, 10);
    chart_axis_set_min(native_->x_axis, std::pow(10, std::floor(std::log10(smallest))));
    chart_axis_set_crossing_min(native_->x_axis);
  }

  void EndAtCeiling() {
    if (chart_.kind != Chart::Kind::kLines && chart_.kind != Chart::Kind::kScatter) return;
    if (!chart_.ceiling || LargestValue(chart_) > *chart_.ceiling) return;
    chart_axis_set_min(native_->y_axis, 0);
    chart_axis_set_max(native_->y_axis, ExcelValue(chart_.data.headings.back().unit, *chart_.ceiling));
  }

  static void SetMarker(lxw_chart_series* series, Rgb colour, std::uint8_t size) {
    lxw_chart_fill fill{.color = colour};
    lxw_chart_line outline{.color = colour};
    chart_series_set_marker_type(series, LXW_CHART_MARKER_CIRCLE);
    chart_series_set_marker_size(series, size);
    chart_series_set_marker_fill(series, &fill);
    chart_series_set_marker_line(series, &outline);
  }

  static void StyleAxis(lxw_chart_axis* axis, std::string_view title, const Heading& heading, bool has_grid) {
    lxw_chart_font font{.size = 9, .bold = LXW_EXPLICIT_FALSE, .color = kFaintColour};
    lxw_chart_line grid{.color = kRuleColour};
    if (!title.empty()) chart_axis_set_name(axis, ChartText(title).c_str());
    chart_axis_set_name_font(axis, &font);
    chart_axis_set_num_font(axis, &font);
    if (has_grid) chart_axis_major_gridlines_set_line(axis, &grid);
    chart_axis_major_gridlines_set_visible(axis, has_grid);

    std::string format(ExcelNumberFormat(heading));
    if (heading.unit == Unit::kPercent) format = "0%";
    if (heading.unit == Unit::kHours || heading.unit == Unit::kNumber) format = "[<10]General;#,##0";
    if (heading.unit == Unit::kStamp) format = "mm-dd hh:mm";
    if (!format.empty()) chart_axis_set_num_format(axis, format.c_str());
  }

  const Chart& chart_;
  lxw_chart* native_;
  const char* sheet_name_;
  lxw_row_t header_row_;
};

}  // namespace

lxw_chart* AddXlsxChart(const Chart& chart, Sheet& data_sheet) {
  data_sheet.WriteText(0, chart.data.title, {&look::kSubtitle});
  data_sheet.Advance();
  const lxw_row_t header_row = data_sheet.row();
  WriteXlsxTable(data_sheet, chart.data);
  data_sheet.Advance();
  return NativeChart(chart, data_sheet, header_row).Build();
}

void WriteXlsxHeatMap(const Chart& chart, Sheet& sheet) {
  const Table& table = chart.data;
  if (!chart.across_title.empty()) {
    sheet.WriteProse(0, "Down: " + TitleOf(table.headings[0]) + ". Across: " + chart.across_title + ".", &look::kNote);
    sheet.Advance();
  }
  const lxw_row_t first_row = sheet.row() + 1;
  WriteXlsxTable(sheet, table);
  lxw_conditional_format scale{.type = LXW_CONDITIONAL_2_COLOR_SCALE};
  scale.min_color = kWhite;
  scale.max_color = 0x6A9FDB;
  CheckXlsx(worksheet_conditional_format_range(sheet.handle(), first_row, 1, sheet.row() - 1,
                                               static_cast<lxw_col_t>(table.headings.size() - 1), &scale));
}

}  // namespace effarchive
