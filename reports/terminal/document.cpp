#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/strings.h"
#include "base/unicode.h"
#include "reports/cells.h"
#include "reports/terminal/chart.h"
#include "reports/terminal/ink.h"
#include "reports/terminal/table.h"
#include "reports/writer.h"

namespace effarchive {
namespace {

constexpr int kFactBarWidth = 20;
constexpr int kLongestProseLine = 110;

class TerminalDocument {
 public:
  TerminalDocument(Output& output, const TerminalStyle& style) : output_(output), style_(style) {}

  void Write(const Document& document) {
    if (!document.title.empty()) {
      StartBlock();
      WriteProse(Ink::kBold, document.title);
      if (!document.subtitle.empty()) WriteProse(Ink::kFaint, document.subtitle);
    }
    for (const Section& section : document.sections) {
      if (!section.title.empty() && !section.blocks.empty()) {
        StartBlock();
        WriteProse(Ink::kBold, section.title);
        needs_gap_ = false;
      }
      for (const Block& block : section.blocks) std::visit([this](const auto& part) { Write(part); }, block);
    }
  }

 private:
  void Write(const Paragraph& paragraph) {
    using Tone = Paragraph::Tone;
    StartBlock();
    if (paragraph.tone == Tone::kCode) {
      // Neither wrapped nor indented, so that it can be pasted.
      output_.Write(Printable(paragraph.text, "\n\t") + (paragraph.text.ends_with('\n') ? "" : "\n"));
    } else if (paragraph.tone == Tone::kWarning) {
      WriteProse(Ink::kYellow, "Warning: " + paragraph.text);
    } else {
      WriteProse(paragraph.tone == Tone::kNote ? Ink::kFaint : Ink::kPlain, paragraph.text);
    }
  }

  void Write(const Facts& facts) {
    StartBlock();
    WriteProse(Ink::kBold, facts.title);
    int label_width = 0, value_width = 0;
    for (const Fact& fact : facts.facts) {
      label_width = std::max(label_width, DisplayWidth(LabelOf(fact)));
      if (!fact.remark.empty()) value_width = std::max(value_width, DisplayWidth(Readable(fact.heading, fact.value)));
    }
    for (const Fact& fact : facts.facts) WriteFact(fact, label_width, value_width);
  }

  void Write(const Table& table) {
    StartBlock();
    OpenTerminalTable(output_, style_)->Write(table);
  }

  void Write(const Chart& chart) {
    if (chart.is_illustration) return;
    if (chart.kind == Chart::Kind::kLines && !chart.data.rows.empty() && chart.data.headings.size() > 1) {
      StartBlock();
      return WriteSparklines(chart, output_, style_);
    }
    Table table = chart.data;
    if (table.headings.size() == 2) table.headings.back().has_bar = true;
    Write(table);
  }

  static std::string LabelOf(const Fact& fact) { return Printable(TitleOf(fact.heading)); }

  void WriteFact(const Fact& fact, int label_width, int value_width) {
    const Ink ink = InkOf(fact.heading, fact.value);
    const std::string label = LabelOf(fact);
    std::string value = Readable(fact.heading, fact.value);
    std::string line = label + Repeat(" ", label_width - DisplayWidth(label) + 2);
    int column = label_width + 2;
    if (fact.has_bar) {
      const std::string bar = BlockBar(FiniteValue(fact.value).value_or(0) / 100, kFactBarWidth);
      line += Paint(style_, ink, bar) + Paint(style_, Ink::kFaint, Repeat("·", kFactBarWidth - DisplayWidth(bar)));
      value = fmt::format("{:>7}", value);
      column += kFactBarWidth;
    } else if (!fact.remark.empty()) {
      value += Repeat(" ", value_width - DisplayWidth(value));
    }
    line += Paint(style_, ink, value);
    column += DisplayWidth(value);

    if (!fact.remark.empty()) {
      // A remark runs on beside the value, or below it where that leaves too little room.
      constexpr int kLeastRoom = 20;
      const std::string remark = Printable(fact.remark);
      const bool fits_beside = LineWidth() - column - 2 >= std::min(kLeastRoom, DisplayWidth(remark));
      const int indent = fits_beside ? column + 2 : label_width + 2;
      const std::string new_line = '\n' + Repeat(" ", indent);
      std::string_view start = fits_beside ? std::string_view("  ") : new_line;
      for (const std::string& part : Wrap(remark, LineWidth() - indent)) {
        line.append(std::exchange(start, new_line)).append(Paint(style_, Ink::kFaint, part));
      }
    }
    output_.Write(line + '\n');
  }

  void WriteProse(Ink ink, std::string_view text) {
    const int width = style_.width ? std::min(*style_.width, kLongestProseLine) : LineWidth();
    while (!text.empty()) {
      const std::string part = Printable(TakeUntil(text, '\n'));
      for (const std::string& line : Wrap(part, width)) output_.Write(Paint(style_, ink, line) + '\n');
    }
  }

  int LineWidth() const { return style_.width.value_or(std::numeric_limits<int>::max()); }

  void StartBlock() {
    if (std::exchange(needs_gap_, true)) output_.Write("\n");
  }

  Output& output_;
  TerminalStyle style_;
  bool needs_gap_ = false;
};

void WriteTerminalDocument(const Document& document, Output& output, const TerminalStyle& style) {
  TerminalDocument(output, style).Write(document);
}

}  // namespace

const OutputFormat kTerminalFormat{.name = "table",
                                   .extension = "txt",
                                   .open_table = OpenTerminalTable,
                                   .write_document = WriteTerminalDocument,
                                   .is_for_reading = true,
                                   .is_for_terminal = true};

}  // namespace effarchive
