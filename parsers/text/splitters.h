// Splitters for formats in which no record depends on what came before it, and the usual ways to tell their lines.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "parsers/parser.h"
#include "parsers/text/lines.h"

namespace effarchive {

using MeasureText = std::function<std::size_t(std::string_view text)>;
using TellLine = std::function<bool(std::string_view line)>;
using ParseRecords = std::function<void(std::string_view text, bool is_last, RecordSink& sink)>;

// How far a part reaches: see Splitter.
struct Reach {
  MeasureText measure_own;
  TellLine resumes;
  bool reads_raw_text = false;
  bool needs_its_start = false;  // So it does not resume once it has been read.
};

// For a format that is known by one line.
template <auto kOpens>
bool OpensWith(const InputHead& head) {
  return static_cast<bool>(kOpens(FirstLine(head.text)));
}

// A line for each record, and empty ones between.
Reach LinesThat(const TellLine& is_record);
// Records of several lines. One starts with a line that `opens`, and ends before one that is empty.
Reach RecordsOfLines(const TellLine& opens, const TellLine& continues);
// Up to the line of the tag that closes the root.
Reach XmlUpTo(std::string_view end_tag);
// One value, however it is spaced. It need not be valid.
Reach JsonValue(TellLine resumes);
std::size_t MeasureJsonValue(std::string_view text);
// The object, or the array of objects, that starts on the first line; empty if none does.
std::string_view JsonValueAt(std::string_view text);

// `measure` gives the length of the whole records at the front of a text that may end anywhere; 0 if there is none.
std::unique_ptr<Splitter> SplitBetweenRecords(Reach reach, MeasureText measure, ParseRecords parse);

// The whole part as one piece.
std::unique_ptr<Splitter> KeepWhole(Reach reach, std::function<void(std::string_view text, RecordSink& sink)> parse);

}  // namespace effarchive
