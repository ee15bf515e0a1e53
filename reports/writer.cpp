#include "reports/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "base/strings.h"
#include "reports/html/page.h"
#include "reports/output.h"
#include "reports/svg/chart.h"
#include "reports/terminal/document.h"
#include "reports/terminal/table.h"
#include "reports/text/csv.h"
#include "reports/text/json.h"
#include "reports/text/markdown.h"
#include "reports/xlsx/document.h"
#include "reports/xlsx/table.h"

namespace effarchive {
namespace {

struct FormatName {
  OutputFormat format;
  std::string_view name;
  std::string_view extension;
};

constexpr std::array kFormatNames{
    FormatName{OutputFormat::kTable, "table", "txt"},      FormatName{OutputFormat::kCsv, "csv", "csv"},
    FormatName{OutputFormat::kJson, "json", "json"},       FormatName{OutputFormat::kJsonLines, "jsonl", "ndjson"},
    FormatName{OutputFormat::kMarkdown, "markdown", "md"}, FormatName{OutputFormat::kXlsx, "xlsx", "xlsx"},
    FormatName{OutputFormat::kHtml, "html", "htm"},        FormatName{OutputFormat::kSvg, "svg", "svg"},
};

std::optional<OutputFormat> FindFormat(std::string_view word) {
  for (const FormatName& known : kFormatNames) {
    if (EqualsIgnoringCase(word, known.name) || EqualsIgnoringCase(word, known.extension)) return known.format;
  }
  return std::nullopt;
}

std::unique_ptr<TableSink> OpenRenderer(const Destination& destination, Output& output) {
  switch (destination.format) {
    case OutputFormat::kTable:
      return OpenTerminalTable(output, destination.style);
    case OutputFormat::kCsv:
      return OpenCsvTable(output);
    case OutputFormat::kJson:
      return OpenJsonTable(output);
    case OutputFormat::kJsonLines:
      return OpenJsonLinesTable(output);
    case OutputFormat::kMarkdown:
      return OpenMarkdownTable(output);
    case OutputFormat::kXlsx:
      return OpenXlsxTable(output);
    case OutputFormat::kHtml:
      return OpenHtmlTable(output);
    case OutputFormat::kSvg:
      break;
  }
  throw Error("SVG is for charts, and this result is a table", "try `effarchive hist`, or write .html or .xlsx");
}

// Publishes the output once its renderer has ended.
class PublishedTable : public TableSink {
 public:
  explicit PublishedTable(const Destination& destination)
      : output_(destination.file), renderer_(OpenRenderer(destination, output_)) {}

  void Begin(std::string_view title, std::span<const Heading> headings) override { renderer_->Begin(title, headings); }
  void Add(std::span<const Cell> row) override { renderer_->Add(row); }
  void End(std::span<const Cell> total) override {
    renderer_->End(total);
    output_.Commit();
  }

 private:
  Output output_;
  std::unique_ptr<TableSink> renderer_;
};

}  // namespace

OutputFormat ParseOutputFormat(std::string_view name) {
  if (const auto format = FindFormat(name)) return *format;
  std::vector<std::string_view> names(kFormatNames.size());
  std::ranges::transform(kFormatNames, names.begin(), &FormatName::name);
  throw UnknownName("format", name, names);
}

OutputFormat OutputFormatOfFile(const std::filesystem::path& file) {
  const std::string extension = file.extension();
  if (extension.empty()) return OutputFormat::kTable;
  if (const auto format = FindFormat(extension.substr(1))) return *format;
  throw Error(fmt::format("cannot tell a format from the name '{}'", file.native()),
              "end it in .txt, .csv, .json, .jsonl, .md, .xlsx, .html or .svg, or give --format");
}

std::unique_ptr<TableSink> OpenTable(const Destination& destination) {
  return std::make_unique<PublishedTable>(destination);
}

void WriteDocument(const Document& document, const Destination& destination) {
  Output output(destination.file);
  switch (destination.format) {
    case OutputFormat::kTable:
      WriteTerminalDocument(document, output, destination.style);
      break;
    case OutputFormat::kCsv:
      WriteCsvDocument(document, output);
      break;
    case OutputFormat::kJson:
      WriteJsonDocument(document, output);
      break;
    case OutputFormat::kJsonLines:
      WriteJsonLinesDocument(document, output);
      break;
    case OutputFormat::kMarkdown:
      WriteMarkdownDocument(document, output);
      break;
    case OutputFormat::kXlsx:
      WriteXlsxDocument(document, output);
      break;
    case OutputFormat::kHtml:
      WriteHtmlDocument(document, output);
      break;
    case OutputFormat::kSvg:
      output.Write(SvgOfDocument(document));
      break;
  }
  output.Commit();
}

}  // namespace effarchive
