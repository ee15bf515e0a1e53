// A result of several parts, such as one job or a review, as every format renders it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "result/chart.h"
#include "result/table.h"

namespace effarchive {

// A labelled value.
struct Fact {
  Heading heading;
  Cell value;
  std::string remark;    // For people, after the value: "of 04:00:00 core-walltime".
  bool has_bar = false;  // For a percentage.
};

struct Facts {
  std::vector<Fact> facts;
  bool is_headline = false;  // A page shows these large.
  std::string title;
};

struct Paragraph {
  enum class Tone : std::uint8_t { kPlain, kNote, kWarning, kCode };
  std::string text;
  Tone tone = Tone::kPlain;
};
inline Paragraph Note(std::string text) { return {std::move(text), Paragraph::Tone::kNote}; }
inline Paragraph Warning(std::string text) { return {std::move(text), Paragraph::Tone::kWarning}; }

using Block = std::variant<Paragraph, Facts, Table, Chart>;
using Blocks = std::vector<Block>;

struct Section {
  std::string name;   // For programs: its key in JSON.
  std::string title;  // For people; a workbook's sheet.
  Blocks blocks;
};

struct Document {
  std::string title;
  std::vector<Section> sections;
  std::string subtitle;
};

}  // namespace effarchive
