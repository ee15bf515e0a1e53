#include "reports/text/lines.h"

#include "base/unicode.h"
#include "reports/output.h"

namespace effarchive {
namespace {

class LineSink final : public TableSink {
 public:
  explicit LineSink(const std::filesystem::path& file) : output_(file) {}

  void Begin(std::string_view /*title*/, std::span<const Heading> /*headings*/) override {}
  void Add(std::span<const Cell> row) override {
    if (const auto* text = std::get_if<std::string>(&row.front())) output_.Write(Printable(*text) + '\n');
  }
  void End(std::span<const Cell> /*total*/) override { output_.Commit(); }

 private:
  Output output_;
};

}  // namespace

std::unique_ptr<TableSink> OpenLines(const std::filesystem::path& file) { return std::make_unique<LineSink>(file); }

}  // namespace effarchive
