#pragma once

#include <vector>

#include "reports/output.h"
#include "result/table.h"

namespace effarchive {

// A <table> that page.js can sort, search and drill into. A number's exact value is in its cell's `data-value`.
class HtmlTable : public TableSink {
 public:
  // `rows` scales the bars; a table that is streamed has none.
  explicit HtmlTable(Output& output, std::span<const Row> rows = {}) : output_(output), rows_(rows) {}

  void Begin(std::string_view title, std::span<const Heading> headings) override;
  void Add(std::span<const Cell> row) override;
  void End(std::span<const Cell> total) override;

 protected:
  Output& output() { return output_; }

 private:
  void WriteCell(std::size_t column, const Cell& cell, bool is_total);

  Output& output_;
  std::span<const Row> rows_;
  std::vector<Heading> headings_;
  std::vector<double> largest_;
};

// The CSS class that colours a value; may be empty.
std::string_view GradeClass(const Heading& heading, const Cell& cell);

}  // namespace effarchive
