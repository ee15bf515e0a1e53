// Splitters for formats in which no record depends on what came before it.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "parsers/parser.h"

namespace effarchive {

// The length of the whole records at the front of a text that may end anywhere; 0 if there is none.
using MeasureRecords = std::function<std::size_t(std::string_view text)>;
using ParseRecords = std::function<void(std::string_view text, bool is_last, RecordSink& sink)>;

std::unique_ptr<Splitter> SplitBetweenRecords(MeasureRecords measure, ParseRecords parse);

// The whole input as one piece.
std::unique_ptr<Splitter> KeepWhole(std::function<void(std::string_view text, RecordSink& sink)> parse);

}  // namespace effarchive
