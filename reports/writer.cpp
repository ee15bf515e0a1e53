#include "reports/writer.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/quantity.h"
#include "base/strings.h"

namespace effarchive {
namespace {

// A table that is piped may be on its way to grep, so that one is whole.
std::size_t MostRowsIn(const Destination& destination) {
  const OutputFormat& format = destination.format;
  return format.is_for_reading && (!format.is_for_terminal || destination.style.width) ? kMostRowsForPeople : SIZE_MAX;
}

std::string NoteOnRest(std::size_t shown, std::size_t rows) {
  return fmt::format("These are the first {} of {} rows. A workbook, CSV and JSON have them all.",
                     FormatCount(static_cast<std::int64_t>(shown)), FormatCount(static_cast<std::int64_t>(rows)));
}

// Fewer, where a document has so many long tables that it would be too large to send.
std::size_t MostRowsIn(const Destination& destination, const Document& document) {
  constexpr std::size_t kStep = 250;
  const auto count_cells = [&](std::size_t most_rows) {
    std::size_t cells = 0;
    for (const Section& section : document.sections) {
      for (const Block& block : section.blocks) {
        if (const auto* table = std::get_if<Table>(&block))
          cells += std::min(table->rows.size(), most_rows) * table->headings.size();
      }
    }
    return cells;
  };
  std::size_t most_rows = MostRowsIn(destination);
  while (most_rows > kStep && document.sections.size() > 1 && count_cells(most_rows) > destination.format.most_cells)
    most_rows -= kStep;
  return most_rows;
}

// Nothing if no table is too long.
std::optional<Document> Shortened(const Document& document, std::size_t most_rows) {
  const auto is_long = [&](const Block& block) {
    return std::holds_alternative<Table>(block) && std::get<Table>(block).rows.size() > most_rows;
  };
  if (std::ranges::none_of(document.sections,
                           [&](const Section& one) { return std::ranges::any_of(one.blocks, is_long); }))
    return std::nullopt;
  Document shortened{document.title, {}, document.subtitle};
  for (const Section& section : document.sections) {
    std::vector<Block>& blocks = shortened.sections.emplace_back(Section{section.name, section.title}).blocks;
    for (const Block& block : section.blocks) {
      if (!is_long(block)) {
        blocks.push_back(block);
        continue;
      }
      const auto& table = std::get<Table>(block);
      blocks.emplace_back(Table{table.title,
                                table.headings,
                                {table.rows.begin(), table.rows.begin() + static_cast<std::ptrdiff_t>(most_rows)},
                                table.total,
                                table.name});
      blocks.emplace_back(Paragraph{NoteOnRest(most_rows, table.rows.size()), Paragraph::Tone::kNote});
    }
  }
  return shortened;
}

// Publishes the output once its renderer has ended.
class PublishedTable : public TableSink {
 public:
  explicit PublishedTable(const Destination& destination)
      : output_(destination.file),
        renderer_(destination.format.open_table(output_, destination.style)),
        most_rows_(MostRowsIn(destination)) {}

  void Begin(std::string_view title, std::span<const Heading> headings) override { renderer_->Begin(title, headings); }
  void Add(std::span<const Cell> row) override {
    if (++rows_ <= most_rows_) renderer_->Add(row);
  }
  std::unique_ptr<Batch> NewBatch() override {
    return most_rows_ == SIZE_MAX ? renderer_->NewBatch() : TableSink::NewBatch();
  }
  void End(std::span<const Cell> total) override {
    if (rows_ > most_rows_) renderer_->Note(NoteOnRest(most_rows_, rows_));
    renderer_->End(total);
    output_.Commit();
  }

 private:
  Output output_;
  std::unique_ptr<TableSink> renderer_;
  std::size_t most_rows_, rows_ = 0;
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

const OutputFormat& ParseOutputFormat(std::string_view name, const std::vector<std::string_view>& choices) {
  if (const OutputFormat* format = FindOutputFormat(name)) return *format;
  throw UnknownName("format", name, choices);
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
  const std::optional<Document> shortened = Shortened(document, MostRowsIn(destination, document));
  destination.format.write_document(shortened ? *shortened : document, output, destination.style);
  output.Commit();
}

}  // namespace effarchive
