#include "parsers/text/splitters.h"
#include "parsers/text/scan.h"

#include <cstring>
#include <utility>

namespace effarchive {
namespace {

constexpr auto kJsonLiterals = std::to_array<std::string_view>({"true", "false", "null", "NaN"});

class BetweenRecords final : public Splitter {
 public:
  BetweenRecords(Reach reach, MeasureText measure, ParseRecords parse)
      : reach_(std::move(reach)), measure_(std::move(measure)), parse_(std::move(parse)) {}

  std::size_t MeasureOwn(std::string_view text) override { return reach_.measure_own(text); }
  bool Resumes(std::string_view line) override { return reach_.resumes && reach_.resumes(line); }
  bool ReadsRawText() const override { return reach_.reads_raw_text; }

  Piece Cut(std::string_view text, bool is_last) override {
    if (is_last && reach_.needs_its_start) reach_.resumes = nullptr;
    return {is_last ? text.size() : measure_(text),
            [this, is_last](std::string_view piece, RecordSink& sink) { parse_(piece, is_last, sink); }};
  }

 private:
  Reach reach_;
  MeasureText measure_;
  ParseRecords parse_;
};

}  // namespace

Reach LinesThat(const TellLine& is_record) {
  const auto owns = [=](std::string_view line) { return is_record(line) || Trim(line).empty(); };
  return {[=](std::string_view text) { return MeasureLines(text, owns); }, is_record};
}

Reach RecordsOfLines(const TellLine& opens, const TellLine& continues) {
  const auto measure = [=](std::string_view text) {
    bool is_within = true;
    return MeasureLines(text, [&](std::string_view line) {
      if (is_within && continues(line)) return true;
      is_within = !Trim(line).empty();
      return !is_within || opens(line);
    });
  };
  return {measure, opens};
}

Reach XmlUpTo(std::string_view end_tag) {
  const auto measure = [=](std::string_view text) {
    const void* found = memmem(text.data(), text.size(), end_tag.data(), end_tag.size());
    return found ? NextLineStart(text, static_cast<const char*>(found) - text.data()) : text.size();
  };
  return {measure, nullptr, /*reads_raw_text=*/true};
}

// Only a comma or a closing bracket can follow a closing bracket, and no other word than a literal stands at the
// margin.
std::size_t MeasureJsonValue(std::string_view text) {
  for (std::size_t at = 0; (at += FindLineOutsideJson(text.substr(at))) < text.size();) {
    const std::string_view above = WithoutTrailing(text.substr(0, at), " \t\r\n");
    const std::size_t next = std::ranges::find_if_not(text.substr(at), IsBlank) - text.begin();
    if (next == text.size()) break;
    at = LineStart(text, next);
    const auto is_literal = [&](std::string_view word) { return text.substr(at).starts_with(word); };
    if (IsLetter(text[at]) && std::ranges::none_of(kJsonLiterals, is_literal)) return at;
    if ((above.empty() || IsOneOf(above.back(), "}]")) && !IsOneOf(text[next], ",}]")) return at;
  }
  return text.size();
}

std::string_view JsonValueAt(std::string_view text) {
  const std::string_view line = Trim(FirstLine(text));
  const bool opens = line.starts_with('{') || (line.starts_with('[') && Trim(Trim(text).substr(1)).starts_with('{'));
  return text.substr(0, opens ? MeasureJsonValue(text) : 0);
}

Reach JsonValue(TellLine resumes) { return {MeasureJsonValue, std::move(resumes), /*reads_raw_text=*/true}; }

std::unique_ptr<Splitter> SplitBetweenRecords(Reach reach, MeasureText measure, ParseRecords parse) {
  return std::make_unique<BetweenRecords>(std::move(reach), std::move(measure), std::move(parse));
}

std::unique_ptr<Splitter> KeepWhole(Reach reach, std::function<void(std::string_view text, RecordSink& sink)> parse) {
  reach.needs_its_start = true;
  return SplitBetweenRecords(
      std::move(reach), [](std::string_view) { return std::size_t{0}; },
      [parse = std::move(parse)](std::string_view text, bool, RecordSink& sink) { parse(text, sink); });
}

}  // namespace effarchive
