#include "ingest/piece_sink.h"

#include <fmt/format.h>

#include <algorithm>

#include "parsers/limits.h"

namespace effarchive {
namespace {

class PieceSink final : public RecordSink {
 public:
  PieceSink(const InputReader::Cut& cut, InputId input, std::string_view cluster, RecordBatch& batch,
            ParsedPiece& parsed)
      : cut_(cut),
        batch_(batch),
        parsed_(parsed),
        inputs_(EncodeInputSet({input}, texts())),
        cluster_(texts().Intern(cluster)) {}

  TextPool& texts() override { return batch_.texts; }

  void Accept(const Record& record) override {
    std::vector<Record>& records = batch_.records;
    Record& kept = records.emplace_back(record);
    if (records.size() + 1 < records.capacity()) Prefetch(&kept + 2);
    kept.inputs = inputs_;
    // Reading the copy would wait for it to be written.
    kept.cluster = record.cluster.Or(cluster_);
    has_other_cluster_ |= cluster_ && record.cluster && record.cluster != cluster_;
    parsed_.steps += record.IsStep();
    if (!record.IsStep()) CheckLists(record, *this);
  }

  void Accept(Series series) override { parsed_.series.push_back(std::move(series)); }

  void AcceptNode(const ListedNode& node) override { parsed_.nodes.push_back(node); }

  void AcceptAccount(const ListedAccount& account) override { parsed_.accounts.push_back(account); }

  void Reject(std::string_view where, std::string cause) override {
    ++parsed_.bad_records;
    LeaveUnread(where, std::move(cause));
  }

  void LeaveUnread(std::string_view where, std::string cause) override {
    if (++parsed_.rejected_lines > std::int64_t{LedgerEntry::kMostRejectionsKept}) return;
    parsed_.rejections.push_back({LineOf(where), std::move(cause)});
  }

  void Warn(std::string message) override { parsed_.warnings.insert(std::move(message)); }

  bool has_other_cluster() const { return has_other_cluster_; }

 private:
  std::int64_t LineOf(std::string_view where) {
    const auto offset = static_cast<std::size_t>(where.data() - cut_.text.data());
    if (offset > std::min(cut_.text.size(), cut_.numbered_size)) return 0;
    if (offset < counted_to_) counted_to_ = lines_counted_ = 0;
    lines_counted_ += std::ranges::count(cut_.text.substr(counted_to_, offset - counted_to_), '\n');
    counted_to_ = offset;
    return cut_.first_line + lines_counted_;
  }

  const InputReader::Cut& cut_;
  RecordBatch& batch_;
  ParsedPiece& parsed_;
  Text inputs_, cluster_;
  bool has_other_cluster_ = false;
  std::size_t counted_to_ = 0;
  std::int64_t lines_counted_ = 0;
};

}  // namespace

ParsedPiece ParsePiece(const InputReader::Cut& cut, InputId input, std::string_view cluster, RecordBatch& batch) {
  // Pieces hold about as many records and texts for their size as the last did, so growing, which copies, is seldom
  // needed.
  thread_local double records_per_byte = 0, texts_per_byte = 0;
  const auto bytes = static_cast<double>(cut.text.size() + 1);
  std::vector<Record>& records = batch.records;
  const std::size_t before = records.size();
  const auto expected = static_cast<std::size_t>(std::min(records_per_byte * bytes * 1.1, 65536.0));
  if (before + expected > records.capacity()) records.reserve(std::max(before + expected, 2 * before));

  batch.texts.Reserve(static_cast<std::size_t>(std::min(texts_per_byte * bytes, 65536.0)));
  const std::size_t texts_before = batch.texts.size();

  ParsedPiece parsed{.input = input};
  PieceSink sink(cut, input, cluster, batch, parsed);
  try {
    if (cut.piece.parse) cut.piece.parse(cut.text, sink);
  } catch (...) {
    records.resize(before);
    throw;
  }
  if (sink.has_other_cluster()) sink.Warn("--cluster was not applied to the records that name a cluster of their own");
  parsed.records = static_cast<std::int64_t>(records.size() - before);
  records_per_byte = static_cast<double>(parsed.records) / bytes;
  texts_per_byte = static_cast<double>(batch.texts.size() - texts_before) / bytes;
  return parsed;
}

}  // namespace effarchive
