// One self-contained file that loads nothing from anywhere, and reads well without its script.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reports/cells.h"
#include "reports/html/table.h"
#include "reports/svg/chart.h"
#include "reports/text/markup.h"
#include "reports/writer.h"

namespace effarchive {
namespace {

constexpr std::string_view kPageStyle =
#include "embedded/page.css"
    ;
constexpr std::string_view kPageScript =
#include "embedded/page.js"
    ;

void BeginPage(Output& output, std::string_view title, std::string_view subtitle) {
  output.Write(fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>
{2}</style>
</head>
<body>
<header><h1>{0}</h1><p>{1}</p></header>
)",
                           EscapeMarkup(title.empty() ? "effarchive" : title), EscapeMarkup(subtitle), kPageStyle));
}

void EndPage(Output& output) {
  output.Write(fmt::format("</main>\n<script>\n{}</script>\n</body>\n</html>\n", kPageScript));
}

void WriteContents(Output& output, const Document& document) {
  constexpr std::size_t kFewestToList = 6;
  if (document.sections.size() < kFewestToList) return;
  output.Write(R"(<nav aria-label="Sections">)");
  for (const Section& section : document.sections) {
    if (section.title.empty() || section.blocks.empty()) continue;
    output.Write(fmt::format(R"(<a href="#{}">{}</a>)", EscapeMarkup(section.name), EscapeMarkup(section.title)));
  }
  output.Write("</nav>\n");
}

void WriteHtmlBlock(Output& output, const Paragraph& paragraph) {
  constexpr std::array kElementOfTone{"<p>{}</p>\n", "<p class=\"note\">{}</p>\n", "<p class=\"warning\">{}</p>\n",
                                      "<pre>{}</pre>\n"};
  const char* element = kElementOfTone.at(static_cast<std::size_t>(paragraph.tone));
  output.Write(fmt::format(fmt::runtime(element), EscapeMarkup(paragraph.text)));
}

void WriteHtmlBlock(Output& output, const Facts& facts) {
  if (!facts.title.empty()) output.Write(fmt::format("<h3>{}</h3>\n", EscapeMarkup(facts.title)));
  output.Write(fmt::format("<dl class=\"{}\">\n", facts.is_headline ? "headline" : "facts"));
  for (const Fact& fact : facts.facts) {
    const Real value = FiniteValue(fact.value);
    std::string exact;
    if (value) AppendPlain(exact, fact.heading.unit, fact.value);
    output.Write(fmt::format(R"(<div><dt>{}</dt><dd class="{}" data-name="{}" data-value="{}">)",
                             EscapeMarkup(TitleOf(fact.heading)), GradeClass(fact.heading, fact.value),
                             EscapeMarkup(fact.heading.name), exact));
    if (fact.has_bar) {
      output.Write(fmt::format(R"(<i style="--bar:{:.1f}%"></i>)", std::clamp(value.value_or(0), 0.0, 100.0)));
    }
    output.Write(fmt::format("<span>{}</span> <small>{}</small></dd></div>\n",
                             EscapeMarkup(Readable(fact.heading, fact.value)), EscapeMarkup(fact.remark)));
  }
  output.Write("</dl>\n");
}

void WriteHtmlBlock(Output& output, const Table& table) { HtmlTable(output, table.rows).Write(table); }

void WriteHtmlBlock(Output& output, const Chart& chart) {
  // Shrunk to a phone's width, its words would be too small to read.
  output.Write("<figure>" + SvgOfChart(chart, kChartWidth) + SvgOfChart(chart, kNarrowChartWidth) + "</figure>");
}

class HtmlTablePage : public HtmlTable {
 public:
  using HtmlTable::HtmlTable;

  void Begin(std::string_view title, std::span<const Heading> headings) override {
    BeginPage(output(), title, "");
    output().Write("<main><section>\n");
    HtmlTable::Begin("", headings);
  }
  void Note(std::string_view text) override { note_ = text; }
  void End(std::span<const Cell> total) override {
    HtmlTable::End(total);
    if (!note_.empty()) WriteHtmlBlock(output(), Paragraph{note_, Paragraph::Tone::kNote});
    output().Write("</section>\n");
    EndPage(output());
  }

 private:
  std::string note_;
};

void WriteHtmlDocument(const Document& document, Output& output, const TerminalStyle& /*style*/) {
  BeginPage(output, document.title, document.subtitle);
  WriteContents(output, document);
  output.Write("<main>\n");
  for (const Section& section : document.sections) {
    if (section.blocks.empty()) continue;
    output.Write(fmt::format("<section id=\"{}\">\n", EscapeMarkup(section.name)));
    if (!section.title.empty()) output.Write(fmt::format("<h2>{}</h2>\n", EscapeMarkup(section.title)));
    for (const Block& block : section.blocks) {
      std::visit([&](const auto& part) { WriteHtmlBlock(output, part); }, block);
    }
    output.Write("</section>\n");
  }
  EndPage(output);
}

}  // namespace

const OutputFormat kHtmlFormat{.name = "html",
                               .extension = "html",
                               .other_extension = "htm",
                               .open_table = OpenSink<HtmlTablePage>,
                               .write_document = WriteHtmlDocument,
                               .is_for_reading = true,
                               .has_pictures = true,
                               .most_cells = 140'000};

}  // namespace effarchive
