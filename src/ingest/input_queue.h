#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "archive/forgotten.h"
#include "ingest/ingest.h"
#include "ingest/input_accounts.h"
#include "ingest/input_list.h"
#include "ingest/piece_sink.h"

namespace effarchive {

// Hands out the pieces of all inputs to any number of threads, and hands in the account of each input that is done.
// A thread continues an input that no other is reading, else opens the next, so that many small or compressed files
// are read side by side, and one large file is parsed by all.
class InputQueue {
 public:
  InputQueue(std::vector<Input> inputs, const Archive& archive, const IngestOptions& options, InputAccounts& accounts);

  // Reads one piece and parses it into `batch`; nothing when none is left. Throws an Error that names a refused input.
  std::optional<ParsedPiece> TakePiece(RecordBatch& batch);

  IngestProgress Progress() const;

 private:
  struct InputState : InputAccount {
    std::mutex turn;  // Held while reading, but not while parsing.
    std::shared_ptr<InputReader> reader;
    bool is_done = false;
    int users = 0;  // The threads that are at work on it, or waiting their turn.
  };

  std::pair<InputState*, std::unique_lock<std::mutex>> TakeTurn();
  std::optional<ParsedPiece> TakePieceOf(InputState& state, std::unique_lock<std::mutex> turn, RecordBatch& batch);
  bool Open(InputState& state, TextBuffer& buffer);
  void Close(InputState& state);
  void Account(InputState& state, ParsedPiece& parsed);
  void Leave(InputState& state);

  const IngestOptions& options_;
  const HiddenPaths hidden_paths_;
  const std::filesystem::path folder_ = std::filesystem::current_path();
  InputAccounts& accounts_;
  const LedgerEntry common_;                // What all entries have. Its id is the one before the first.
  std::vector<std::uint64_t> read_before_;  // Sorted: see FileAsRead.

  mutable std::mutex mutex_;
  std::vector<Input> inputs_;
  std::size_t next_ = 0;
  std::map<InputId, InputState> states_;  // Only of the inputs that are in hand.
  std::vector<InputState*> open_;
  IngestProgress progress_{};
};

}  // namespace effarchive
