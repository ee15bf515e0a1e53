#include "result/table.h"

namespace effarchive {
namespace {

class HeldRows : public TableSink::Batch {
 public:
  explicit HeldRows(TableSink& sink) : sink_(sink) {}

  void Add(std::span<const Cell> row) override { rows_.emplace_back(row.begin(), row.end()); }
  void Flush() override {
    for (const Row& row : rows_) sink_.Add(row);
  }

 private:
  TableSink& sink_;
  std::vector<Row> rows_;
};

}  // namespace

std::unique_ptr<TableSink::Batch> TableSink::NewBatch() { return std::make_unique<HeldRows>(*this); }

}  // namespace effarchive
