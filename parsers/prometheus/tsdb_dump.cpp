// `promtool tsdb dump`: a line for each point, series after series.
//
//   {__name__="node_load1", instance="cn01:9100", job="node"} 15.2 1741053360123
#include "base/strings.h"
#include "parsers/prometheus/formats.h"
#include "parsers/prometheus/gatherer.h"
#include "parsers/text/lines.h"

namespace effarchive {
namespace {

bool LooksLikeDumpedPoint(std::string_view line) { return line.starts_with('{') && IsDigit(line.back()); }

bool IsDumpedPoint(std::string_view line) { return LooksLikeDumpedPoint(line) && Contains(line, "__name__=\""); }

// The values are quoted as in Go. None that is used has an escape, so those are only passed over.
SeriesLabels ParseDumpedLabels(std::string_view text) {
  SeriesLabels labels;
  for (Consume(text, "{"); Contains(text, "=\""); Consume(text, ",")) {
    std::string& value = labels[std::string(Trim(TakeUntil(text, '=')))];
    for (Consume(text, "\""); !text.empty() && !Consume(text, "\""); text.remove_prefix(1)) {
      if (text.size() > 1) Consume(text, "\\");
      value += text.front();
    }
  }
  return labels;
}

class TsdbDumpSplitter final : public Splitter {
 public:
  explicit TsdbDumpSplitter(const ParseOptions& options) : gatherer_(options) {}

  std::size_t MeasureOwn(std::string_view text) override { return MeasureLines(text, LooksLikeDumpedPoint); }
  bool Resumes(std::string_view line) override { return IsDumpedPoint(line); }

  Piece Cut(std::string_view text, bool is_last) override {
    if (!is_last) text = text.substr(0, WholeLinesSize(text));
    for (std::string_view rest = text; !rest.empty();) {
      const std::size_t offset = text.size() - rest.size();
      const std::string_view line = TakeLine(rest);
      if (!Read(line) && !Trim(line).empty())
        gatherer_.Reject(offset, "a line of a dump should be {labels} value milliseconds; it may be cut short");
    }
    return gatherer_.EndPiece(text.size(), is_last);
  }

 private:
  bool Read(std::string_view line) {
    if (labels_.empty() || !line.starts_with(labels_)) {
      const std::size_t end = line.rfind("} ");
      if (end == std::string_view::npos || !line.starts_with('{')) return false;
      labels_ = line.substr(0, end + 2);
      is_wanted_ = gatherer_.Begin(ParseDumpedLabels(labels_));
    }
    if (!is_wanted_) return true;
    line.remove_prefix(labels_.size());
    const std::optional<double> value = ParsePointValue(TakeUntil(line, ' '));
    const Real moment = Divide(ParseInteger(line), 1000);
    return value && moment && gatherer_.Add({*moment, *value});
  }

  SeriesGatherer gatherer_;
  std::string labels_;
  bool is_wanted_ = false;
};

std::unique_ptr<Splitter> OpenTsdbDump(const InputHead& head) {
  return std::make_unique<TsdbDumpSplitter>(head.options);
}

}  // namespace

const Format kTsdbDumpFormat{"promtool tsdb dump", {"__name__=\""}, OpensWith<IsDumpedPoint>, OpenTsdbDump};

}  // namespace effarchive
