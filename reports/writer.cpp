#include "reports/writer.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

// Publishes the output once its renderer has ended.
class PublishedTable : public TableSink {
 public:
  explicit PublishedTable(const Destination& destination)
      : output_(destination.file), renderer_(destination.format.open_table(output_, destination.style)) {}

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

std::span<const OutputFormat> OutputFormats() {
  static const std::array formats{EFFARCHIVE_OUTPUT_FORMATS};
  return formats;
}

const OutputFormat* FindOutputFormat(std::string_view word) {
  for (const OutputFormat& format : OutputFormats()) {
    for (const std::string_view spelling : {format.name, format.extension, format.other_extension}) {
      if (!word.empty() && EqualsIgnoringCase(word, spelling)) return &format;
    }
  }
  return nullptr;
}

const OutputFormat& ParseOutputFormat(std::string_view name) {
  if (const OutputFormat* format = FindOutputFormat(name)) return *format;
  throw UnknownName("format", name, NamesIn(OutputFormats(), &OutputFormat::name));
}

const OutputFormat& OutputFormatOfFile(const std::filesystem::path& file) {
  if (!file.has_extension()) return kTerminalFormat;
  if (const OutputFormat* format = FindOutputFormat(file.extension().native().substr(1))) return *format;
  throw Error(fmt::format("cannot tell a format from the name '{}'", file.native()),
              fmt::format("end it in {}, or give --format",
                          Alternatives(NamesIn(OutputFormats(), &OutputFormat::extension), ".")));
}

std::unique_ptr<TableSink> OpenTable(const Destination& destination) {
  if (destination.format.open_table) return std::make_unique<PublishedTable>(destination);
  throw Error(fmt::format("{} is for charts, and this result is a table", Uppercase(destination.format.name)),
              "try `effarchive hist`, or write .html or .xlsx");
}

void WriteDocument(const Document& document, const Destination& destination) {
  Output output(destination.file);
  destination.format.write_document(document, output, destination.style);
  output.Commit();
}

}  // namespace effarchive
