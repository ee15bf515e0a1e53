// The answer to a range query. It is read one series at a time, so it may be of any length.
//
//   {"status":"success","data":{"resultType":"matrix","result":[{"metric":{...},"values":[[1741053360,"15.2"],...]},...]}}
#include <simdjson.h>

#include "base/error.h"
#include "base/strings.h"
#include "parsers/prometheus/formats.h"
#include "parsers/prometheus/gatherer.h"
#include "parsers/text/splitters.h"

namespace effarchive {
namespace {

constexpr std::string_view kLabelsKey = R"("metric")";

// Of the object that the text starts with; 0 if it does not end. Its points hold no brace, and are passed over quickly.
std::size_t MeasureSeriesObject(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[') at = std::min(text.find('}', at), text.size() - 1);
    if (text[at] == '{') ++depth;
    if (text[at] == '}' && --depth == 0) return at + 1;
    if (text[at] != '"') continue;
    for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\';
  }
  return 0;
}

class QueryRangeSplitter final : public Splitter {
 public:
  explicit QueryRangeSplitter(const ParseOptions& options) : gatherer_(options) {}

  std::size_t MeasureOwn(std::string_view text) override { return MeasureJsonValue(text); }
  bool Resumes(std::string_view /*line*/) override { return false; }
  bool ReadsRawText() const override { return true; }

  Piece Cut(std::string_view text, bool is_last) override {
    std::size_t done = 0, key = 0;
    while ((key = text.find(kLabelsKey, done)) != std::string_view::npos) {
      const std::size_t start = std::max(done, std::min(text.rfind('{', key), key));
      const std::size_t size = MeasureSeriesObject(text.substr(start));
      if (size == 0) break;
      if (!ReadSeries(text.substr(start, size)))
        gatherer_.Reject(start, R"(a series should have "values" such as [[1741053360,"1.5"]])");
      // Its closing brace stays behind, so that the next text starts within the answer.
      done = start + size - 1;
    }
    if (is_last && (key != std::string_view::npos || !Contains(text.substr(done), "]")))
      gatherer_.Reject(done, "the answer is cut short");
    return gatherer_.EndPiece(is_last ? text.size() : done, is_last);
  }

 private:
  bool ReadSeries(std::string_view json) try {
    simdjson::ondemand::document series = parser_.iterate(json, json.size() + kPiecePadding);
    SeriesLabels labels;
    for (auto label : series["metric"].get_object()) {
      std::string& value = labels[std::string(label.unescaped_key().value())];
      value = label.value().get_string().value();
    }
    if (!gatherer_.Begin(labels)) return true;
    for (auto pair : series["values"].get_array()) {
      Real moment, value;
      for (auto part : pair.get_array()) {
        if (moment) value = ParsePointValue(part.get_string().value());
        if (!moment) moment = part.get_double().value();
      }
      if (!moment || !value || !gatherer_.Add({*moment, *value})) return false;
    }
    return true;
  } catch (const simdjson::simdjson_error&) {
    return false;
  }

  SeriesGatherer gatherer_;
  simdjson::ondemand::parser parser_;
};

// Without its blanks, since answers are often saved through jq.
std::string StartOfAnswer(const InputHead& head) {
  constexpr std::size_t kLongestEnvelope = 512;
  if (!Trim(head.text.substr(0, 16)).starts_with('{')) return {};
  std::string start(head.text.substr(0, kLongestEnvelope));
  std::erase_if(start, IsBlank);
  return start;
}

bool OpensQueryAnswer(const InputHead& head) {
  const std::string start = StartOfAnswer(head);
  const bool has_envelope = start.starts_with(R"({"status":)") || start.starts_with(R"({"data":)");
  return has_envelope && (Contains(start, R"("resultType":)") || Contains(start, R"("result":[{"metric":)") ||
                          (Contains(start, R"("errorType":)") && !head.is_in_log));
}

std::unique_ptr<Splitter> OpenQueryAnswer(const InputHead& head) {
  const std::string start = StartOfAnswer(head);
  if (Contains(start, R"("status":"error")"))
    throw Error("it is Prometheus's refusal of a query, and holds no samples",
                "its member \"error\" says why; effarchive-prometheus asks in pieces that are small enough");
  if (Contains(start, R"("resultType":)") && !Contains(start, R"("resultType":"matrix")"))
    throw Error("it is Prometheus's answer for a single moment", "ask /api/v1/query_range for a period");
  return std::make_unique<QueryRangeSplitter>(head.options);
}

}  // namespace

const Format kQueryRangeFormat{
    "Prometheus query_range",    {"\"resulttype\"", "\"metric\""}, OpensQueryAnswer, OpenQueryAnswer, kMaxPieceSize,
    /*may_open_above_mark=*/true};

}  // namespace effarchive
