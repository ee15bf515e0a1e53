#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>

#include "archive/forgotten.h"
#include "ingest/ingest.h"
#include "ingest/input_list.h"
#include "ingest/piece_sink.h"

namespace effarchive {

// Hands out the pieces of all inputs to any number of threads, and keeps the account of each input.
// A thread continues an input that no other is reading, else opens the next, so that many small or compressed files
// are read side by side, and one large file is parsed by all.
class InputQueue {
 public:
  InputQueue(std::vector<Input> inputs, const Archive& archive, const IngestOptions& options);

  // Reads one piece and parses it into `batch`; nothing when none is left. Throws an Error that names a refused input.
  std::optional<ParsedPiece> TakePiece(RecordBatch& batch);

  IngestProgress Progress() const;
  // After the last piece. Throws an Error for an input that had too many bad lines.
  IngestSummary Summarise();

 private:
  struct InputState {
    Input input;
    std::mutex turn;  // Held while reading, but not while parsing.
    std::shared_ptr<InputReader> reader;
    bool is_done = false, is_unchanged = false;
    std::string skipped_because;
    LedgerEntry entry;
    std::int64_t steps = 0, series = 0, bad_records = 0;
    std::set<std::string> warnings;
    std::vector<ListedNode> nodes;
  };

  std::pair<InputState*, std::unique_lock<std::mutex>> TakeTurn();
  std::optional<ParsedPiece> TakePieceOf(InputState& state, std::unique_lock<std::mutex> turn, RecordBatch& batch);
  bool Open(InputState& state, TextBuffer& buffer);
  void Close(InputState& state);
  void Account(InputState& state, ParsedPiece& parsed);
  void CheckRejections(const InputState& state) const;

  const IngestOptions& options_;
  const HiddenPaths hidden_paths_;
  const std::filesystem::path folder_ = std::filesystem::current_path();
  std::deque<InputState> states_;
  std::set<std::tuple<std::string, std::string, std::int64_t, std::int64_t>> read_before_;

  mutable std::mutex mutex_;
  std::size_t next_ = 0;
  std::vector<InputState*> open_;
  IngestProgress progress_{};
};

}  // namespace effarchive
