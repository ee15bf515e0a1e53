// Renders tables and documents. Nothing in reports/ computes a figure.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "result/document.h"
#include "result/table.h"

namespace effarchive {

enum class OutputFormat { kTable, kCsv, kJson, kJsonLines, kMarkdown, kXlsx, kHtml, kSvg };

// It is read from top to bottom, so it has room for prose.
constexpr bool IsForReading(OutputFormat format) {
  return format == OutputFormat::kTable || format == OutputFormat::kMarkdown || format == OutputFormat::kHtml;
}

// Both throw an Error that names the choices.
OutputFormat ParseOutputFormat(std::string_view name);
OutputFormat OutputFormatOfFile(const std::filesystem::path& file);

struct TerminalStyle {
  bool has_colour = false;
  std::optional<int> width;  // Without it nothing is cut or dropped.
};

// Where a result goes and how it looks.
struct Destination {
  OutputFormat format = OutputFormat::kTable;
  std::filesystem::path file;  // Empty for standard output. A file appears whole or not at all.
  TerminalStyle style;
};

// The result is complete, and any failure to write it has been thrown, when the sink's End returns.
std::unique_ptr<TableSink> OpenTable(const Destination& destination);
void WriteDocument(const Document& document, const Destination& destination);

}  // namespace effarchive
