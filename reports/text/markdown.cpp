// GitHub's Markdown, for tickets, wikis and CI summaries.
#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "base/unicode.h"
#include "reports/blocks.h"
#include "reports/cells.h"
#include "reports/writer.h"

namespace effarchive {
namespace {

std::string EscapeMarkdown(std::string_view raw) {
  const std::string text = Printable(raw);
  const auto is_letter = [&](std::size_t i) { return i < text.size() && (IsLetter(text[i]) || IsDigit(text[i])); };
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // Within a word, as in OUT_OF_MEMORY, an underscore means nothing.
    const bool is_emphasis = text[i] == '_' && !(i > 0 && is_letter(i - 1) && is_letter(i + 1));
    const bool is_heading = text[i] == '#' && i == 0;
    const bool is_markup = std::string_view("\\`*[]<>|&~$").find(text[i]) != std::string_view::npos;
    if (is_emphasis || is_heading || is_markup) escaped += '\\';
    escaped += text[i];
  }
  return escaped;
}

class MarkdownTable : public TableSink {
 public:
  explicit MarkdownTable(Output& output) : output_(output) {}

  void Begin(std::string_view title, std::span<const Heading> headings) override {
    headings_.assign(headings.begin(), headings.end());
    if (!title.empty()) output_.Write(fmt::format("**{}**\n\n", EscapeMarkdown(title)));
    for (const Heading& heading : headings) output_.Write(fmt::format("| {} ", EscapeMarkdown(TitleOf(heading))));
    output_.Write("|\n");
    for (const Heading& heading : headings) output_.Write(IsQuantity(heading.unit) ? "|---:" : "|---");
    output_.Write("|\n");
  }

  void Add(std::span<const Cell> row) override {
    for (std::size_t i = 0; i < row.size(); ++i) output_.Write(fmt::format("| {} ", Show(i, row[i])));
    output_.Write("|\n");
  }

  void End(std::span<const Cell> total) override {
    for (std::size_t i = 0; i < total.size(); ++i) {
      output_.Write(IsKnown(total[i]) ? fmt::format("| **{}** ", Show(i, total[i])) : "| ");
    }
    if (!total.empty()) output_.Write("|\n");
    if (!note_.empty()) output_.Write(fmt::format("\n{}\n", EscapeMarkdown(note_)));
  }
  void Note(std::string_view text) override { note_ = text; }

 private:
  std::string Show(std::size_t column, const Cell& cell) const {
    return EscapeMarkdown(Readable(headings_[column], cell));
  }

  Output& output_;
  std::vector<Heading> headings_;
  std::string note_;
};

std::string MarkdownOfParagraph(const Paragraph& paragraph) {
  if (paragraph.tone == Paragraph::Tone::kCode) {
    const std::string code = Printable(paragraph.text, "\n\t");
    std::string fence = "```";
    while (code.find(fence) != std::string::npos) fence += fence;
    return fmt::format("{0}\n{1}{2}{0}\n", fence, code, code.ends_with('\n') ? "" : "\n");
  }
  std::string text = paragraph.text;
  std::ranges::replace(text, '\n', ' ');
  if (paragraph.tone == Paragraph::Tone::kPlain) return EscapeMarkdown(text) + '\n';
  return fmt::format("> {}{}\n", paragraph.tone == Paragraph::Tone::kWarning ? "**Warning:** " : "",
                     EscapeMarkdown(text));
}

std::string MarkdownOfFacts(const Facts& facts) {
  std::string list = facts.title.empty() ? "" : fmt::format("**{}**\n\n", EscapeMarkdown(facts.title));
  for (const Fact& fact : facts.facts) {
    const std::string remark = fact.remark.empty() ? "" : " " + fact.remark;
    list += fmt::format("- **{}:** {}\n", EscapeMarkdown(TitleOf(fact.heading)),
                        EscapeMarkdown(Readable(fact.heading, fact.value) + remark));
  }
  return list;
}

void WriteMarkdownDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  std::string_view gap;
  const auto write_apart = [&](std::string_view text) {
    output.Write(std::exchange(gap, "\n"));
    output.Write(text);
  };
  if (!document.title.empty()) write_apart(fmt::format("# {}\n", EscapeMarkdown(document.title)));
  if (!document.subtitle.empty()) write_apart(EscapeMarkdown(document.subtitle) + '\n');
  for (const Section& section : document.sections) {
    if (section.blocks.empty()) continue;
    if (!section.title.empty()) write_apart(fmt::format("## {}\n", EscapeMarkdown(section.title)));
    for (const Block& block : section.blocks) {
      if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
        write_apart(MarkdownOfParagraph(*paragraph));
      } else if (const auto* facts = std::get_if<Facts>(&block)) {
        write_apart(MarkdownOfFacts(*facts));
      } else if (const Table* table = DataOf(block)) {
        write_apart("");
        MarkdownTable(output).Write(*table);
      }
    }
  }
}

}  // namespace

const OutputFormat kMarkdownFormat{.name = "markdown",
                                   .extension = "md",
                                   .open_table = OpenSink<MarkdownTable>,
                                   .write_document = WriteMarkdownDocument,
                                   .is_for_reading = true};

}  // namespace effarchive
