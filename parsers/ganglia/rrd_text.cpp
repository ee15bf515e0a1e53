// The exports with a row on each line: `rrdtool fetch`, and ganglia-web's CSV.

#include <cmath>

#include "base/strings.h"
#include "parsers/ganglia/formats.h"
#include "parsers/ganglia/samples.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"
#include "parsers/text/opening.h"
#include "parsers/text/thousands.h"

namespace effarchive {
namespace {

// rrdtool prints every number with a two-digit exponent, so one without it has been cut short.
bool IsFetchSample(std::string_view cell) {
  const std::optional<double> sample = ParseSample(cell);
  const std::size_t exponent = cell.find('e');
  return sample && (std::isnan(*sample) || (exponent != std::string_view::npos && cell.size() - exponent >= 4));
}

// `1741053360: 2.4600000000e+00 -nan`
bool IsFetchRow(std::string_view line) {
  line = Trim(line);
  if (line.size() > InputHead::kSize || TakeDigits(line) < 100'000'000 || !Consume(line, ": ")) return false;
  return std::ranges::all_of(SplitList(line, ' '), IsFetchSample);
}

// The last line above the rows names the data sources.
void ReadFetch(std::string_view text, const SeriesNamer& namer, const ParseOptions& /*options*/, RecordSink& sink) {
  std::string_view rows = FromOpeningLine(text, IsFetchRow).value_or(text);
  const std::string_view above = Trim(text.substr(0, text.size() - rows.size()));
  const std::string_view header = above.substr(WholeLinesSize(above));
  const std::vector<std::string_view> sources = SplitList(header, ' ');
  std::vector<std::string> labels(sources.begin(), sources.end());
  if (labels.empty()) labels.emplace_back();

  SampleTable table(labels.size());
  while (!rows.empty()) {
    const std::string_view line = Trim(TakeLine(rows));
    if (line.empty() || line == header) continue;
    if (!IsFetchRow(line)) {
      sink.Reject(line, "a row of rrdtool fetch should be like 1741053360: 2.4600000000e+00");
      continue;
    }
    std::string_view samples = line;
    const Number stamp = ParseInteger(TakeUntil(samples, ':'));
    table.AddRow(stamp, SplitList(samples, ' '), line, sink);
  }
  table.Deliver(namer.Name(labels, sink), sink);
}

// How the lines under a header are cut into cells. A spreadsheet may have changed the separator, and pandas may have
// put a column of row numbers first.
class GangliaCsv {
 public:
  // Nothing if the line is no header.
  static std::optional<GangliaCsv> OfHeader(std::string_view line) {
    constexpr std::string_view kFirst = "timestamp", kSeparators = ",;\t";
    const std::string_view before = line.substr(0, line.find_first_not_of(",;\t\" "));
    line.remove_prefix(before.size());
    if (!EqualsIgnoringCase(line.substr(0, kFirst.size()), kFirst)) return std::nullopt;
    const std::size_t at = line.find_first_not_of("\" ", kFirst.size());
    if (at == std::string_view::npos || !Contains(kSeparators, line.substr(at, 1))) return std::nullopt;
    return GangliaCsv(line[at], std::ranges::count(before, line[at]));
  }

  char separator() const { return separator_; }

  // The time, and then the samples. They last until the next call.
  std::span<const std::string_view> Split(std::string_view line) {
    CheckSeriesCount(std::ranges::count(line, separator_));
    if (!SplitQuotedCells(line, {&separator_, 1}, storage_, cells_) || cells_.size() <= time_column_) {
      cells_ = {line};
      return cells_;
    }
    return std::span(cells_).subspan(time_column_);
  }

 private:
  GangliaCsv(char separator, std::size_t time_column) : separator_(separator), time_column_(time_column) {}

  char separator_;
  std::size_t time_column_;
  std::string storage_;
  Cells cells_;
};

// What a spreadsheet would have put between thousands: a point if the rows show a decimal comma, else a comma.
char ThousandsMark(std::string_view rows, GangliaCsv& csv) {
  const char separator = csv.separator();
  if (separator == ',' && !Contains(rows, "\"")) return ',';
  const auto has_decimal_comma = [&](std::string_view cell) {
    return Contains(cell, ",") && (separator == ';' || !IsGroupedBy(Trim(cell), ','));
  };
  while (!rows.empty()) {
    if (std::ranges::any_of(csv.Split(TakeLine(rows)).subspan(1), has_decimal_comma)) return '.';
  }
  return ',';
}

bool OpensGangliaCsv(const InputHead& head) {
  std::string_view text = head.text;
  std::optional<GangliaCsv> csv = GangliaCsv::OfHeader(TakeLine(text));
  // Other tools have a Timestamp column too, but text beside it.
  const auto is_sample = [](std::string_view cell) { return ParseSample(cell).has_value(); };
  const auto is_row = [&](std::string_view line) {
    const std::span cells = csv->Split(line);
    return !IsEmptyRow(line) && cells.size() > 1 && std::ranges::all_of(cells.subspan(1), is_sample);
  };
  return csv && FromOpeningLine(text, is_row);
}

// Of the two moments at which the clock showed a stamp, the one that lies next to the row above.
Number BesidePreviousRow(Number first, Number repeat_s, Number previous) {
  if (!repeat_s || !previous || previous == first + repeat_s) return first;
  return previous == first || (previous - first) * 2 >= repeat_s ? first + repeat_s : first;
}

void ReadGangliaCsv(std::string_view text, const SeriesNamer& namer, const ParseOptions& options, RecordSink& sink) {
  std::string_view rows = text;
  const std::string_view header = TakeLine(rows);
  GangliaCsv csv = GangliaCsv::OfHeader(header).value();
  const std::span headings = csv.Split(header);
  const std::vector<std::string> labels(headings.begin() + 1, headings.end());
  const DateOrder order = options.date_order == DateOrder::kUnknown ? ProvenDateOrder(rows) : options.date_order;
  StampReader stamps(options.zone, order);
  const auto may_be_grouped = [mark = ThousandsMark(rows, csv)](std::string_view cell) {
    return IsGroupedBy(Trim(cell), mark);
  };

  SampleTable table(labels.size());
  for (Number previous; !rows.empty();) {
    const std::string_view line = TakeLine(rows);
    if (IsEmptyRow(line) || line == header) continue;
    const std::span cells = csv.Split(line);
    const std::string_view time = Trim(cells.front());
    const Number first = stamps.Read(time);
    const Number stamp = BesidePreviousRow(first, stamps.RepeatOf(first), previous);
    previous = stamp.Or(previous);
    if (!stamp && StampReader(Zone(), DateOrder::kDayFirst).Read(time)) {
      sink.Reject(line, "the row's day or its month may come first (say which with --date-order)");
    } else if (std::ranges::any_of(cells.subspan(1), may_be_grouped)) {
      sink.Reject(line, "a sample could have decimals or thousands (save the numbers without thousands separators)");
    } else {
      table.AddRow(stamp, cells.subspan(1), line, sink);
    }
  }
  table.Deliver(namer.Name(labels, sink), sink);
}

bool OpensFetch(const InputHead& head) {
  const std::string_view line = FirstLine(head.text);
  const bool names_sources = line.starts_with(' ') || Trim(line) == "sum num" || !Contains(line, " ");
  return IsFetchRow(line) || (names_sources && IsFetchRow(FirstFilledLine(AfterFirstLine(head.text))));
}

std::unique_ptr<Splitter> OpenGangliaCsv(const InputHead& head) {
  const std::string_view header = FirstLine(head.text);
  const char separator = GangliaCsv::OfHeader(header).value().separator();
  const auto is_row = [separator, least = std::ranges::count(header, separator)](std::string_view line) {
    const std::size_t first = line.find_first_not_of("\" ");
    return first != std::string_view::npos && IsDigit(line[first]) && std::ranges::count(line, separator) >= least;
  };
  return OpenExport(head, LinesThat(is_row), ReadGangliaCsv);
}

}  // namespace

const Format kRrdFetchFormat{"rrdtool fetch",
                             {": "},
                             OpensFetch,
                             [](const InputHead& head) { return OpenExport(head, LinesThat(IsFetchRow), ReadFetch); },
                             kMaxDocumentSize,
                             /*may_open_above_mark=*/true,
                             /*is_found_in_logs=*/false};

const Format kGangliaCsvFormat{"ganglia-web CSV",         {"timestamp"},
                               OpensGangliaCsv,           OpenGangliaCsv,
                               kMaxDocumentSize,          /*may_open_above_mark=*/false,
                               /*is_found_in_logs=*/false};

}  // namespace effarchive
