// Renders tables and documents. Nothing in reports/ computes a figure.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "reports/output.h"
#include "result/document.h"
#include "result/table.h"

namespace effarchive {

struct TerminalStyle {
  bool has_colour = false;
  std::optional<int> width;  // Without it nothing is cut or dropped.
};

// Commands ask what a format is like, and never which one it is.
struct OutputFormat {
  std::string_view name, extension, other_extension;  // Any of them chooses it, in --format or at a file's end.
  std::unique_ptr<TableSink> (*open_table)(Output& output, const TerminalStyle& style);  // Null if it holds no table.
  void (*write_document)(const Document& document, Output& output, const TerminalStyle& style);
  bool is_for_reading = false;   // It is read from top to bottom, so it has room for prose.
  bool is_for_terminal = false;  // It has room for a screenful.
  bool is_for_export = false;    // `export` offers it.
  bool has_pictures = false;
  bool has_nesting = false;           // A long series is one member of a document, and buries no other.
  std::size_t most_cells = SIZE_MAX;  // In all the tables of a document.

  bool IsForPrograms() const { return !is_for_reading && !has_pictures; }
  bool IsPage() const { return is_for_reading && has_pictures; }
  bool IsPlainText() const { return is_for_reading && !has_pictures; }
};

// Every format, in the order of --help. Each is defined beside its writers.
#define EFFARCHIVE_OUTPUT_FORMATS \
  kTerminalFormat, kCsvFormat, kJsonFormat, kJsonLinesFormat, kMarkdownFormat, kXlsxFormat, kHtmlFormat, kSvgFormat

extern const OutputFormat EFFARCHIVE_OUTPUT_FORMATS;
std::span<const OutputFormat> OutputFormats();

// An `open_table` for a sink that needs only its output.
template <class Sink>
std::unique_ptr<TableSink> OpenSink(Output& output, const TerminalStyle& /*style*/) {
  return std::make_unique<Sink>(output);
}

// Null where `word` is no format's name or extension.
const OutputFormat* FindOutputFormat(std::string_view word);
// Both throw an Error that names the choices.
const OutputFormat& ParseOutputFormat(std::string_view name, const std::vector<std::string_view>& choices);
const OutputFormat& OutputFormatOfFile(const std::filesystem::path& file);

// Where a result goes and how it looks.
struct Destination {
  OutputFormat format = kTerminalFormat;
  std::filesystem::path file;  // Empty for standard output. A file appears whole or not at all.
  TerminalStyle style;
};

// The result is complete, and any failure to write it has been thrown, when the sink's End returns.
std::unique_ptr<TableSink> OpenTable(const Destination& destination);
void WriteDocument(const Document& document, const Destination& destination);

}  // namespace effarchive
