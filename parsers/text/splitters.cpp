#include "parsers/text/splitters.h"

#include <utility>

namespace effarchive {
namespace {

class BetweenRecords final : public Splitter {
 public:
  BetweenRecords(MeasureRecords measure, ParseRecords parse) : measure_(std::move(measure)), parse_(std::move(parse)) {}

  Piece Cut(std::string_view text, bool is_last) override {
    return {is_last ? text.size() : measure_(text),
            [this, is_last](std::string_view piece, RecordSink& sink) { parse_(piece, is_last, sink); }};
  }

 private:
  MeasureRecords measure_;
  ParseRecords parse_;
};

}  // namespace

std::unique_ptr<Splitter> SplitBetweenRecords(MeasureRecords measure, ParseRecords parse) {
  return std::make_unique<BetweenRecords>(std::move(measure), std::move(parse));
}

std::unique_ptr<Splitter> KeepWhole(std::function<void(std::string_view text, RecordSink& sink)> parse) {
  return SplitBetweenRecords(
      [](std::string_view) { return std::size_t{0}; },
      [parse = std::move(parse)](std::string_view text, bool, RecordSink& sink) { parse(text, sink); });
}

}  // namespace effarchive
