#pragma once

#include <atomic>
#include <utility>

#include "reports/output.h"
#include "result/table.h"

namespace effarchive {

// A format in which a row's text depends on no other row, so that any thread can render it.
class TextTable : public TableSink {
 public:
  explicit TextTable(Output& output) : output_(output) {}

  void Add(std::span<const Cell> row) final {
    BeforeRows();
    AppendRow(output_.buffer(), row);
    output_.FlushIfFull();
  }
  std::unique_ptr<Batch> NewBatch() final { return std::make_unique<RenderedRows>(*this); }

 protected:
  virtual void AppendRow(std::string& out, std::span<const Cell> row) const = 0;
  // What stands between two rows.
  virtual std::string_view Separator() const { return {}; }

  Output& output_;
  bool has_rows_ = false;

 private:
  class RenderedRows : public Batch {
   public:
    explicit RenderedRows(TextTable& table) : table_(table), separator_(table.Separator()) {
      text_.reserve(table.last_batch_size_ * 9 / 8);
    }

    void Add(std::span<const Cell> row) override {
      if (!separator_.empty() && !text_.empty()) text_ += separator_;
      table_.AppendRow(text_, row);
    }
    void Flush() override {
      if (text_.empty()) return;
      table_.last_batch_size_ = text_.size();
      table_.BeforeRows();
      table_.output_.Write(text_);
    }

   private:
    TextTable& table_;
    std::string_view separator_;
    std::string text_;
  };

  void BeforeRows() {
    if (std::exchange(has_rows_, true)) output_.Write(Separator());
  }

  std::atomic<std::size_t> last_batch_size_ = 0;
};

}  // namespace effarchive
