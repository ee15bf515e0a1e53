// Accounts for every line of an input. A line either belongs to a part, which one format reads from its opening line
// on, or it is free text. All free text is offered to the layouts of logs, which also name what they do not understand.
//
//   Loading modules                     free text
//   JobID|State                         a part of kSacctFormat
//   7|FAILED
//   Job ID: 7 ...                       free text, with a summary
//   JobId=8 JobName=fit ...             a part of kScontrolFormat
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "parsers/divided_piece.h"
#include "parsers/joblog/log_reader.h"
#include "parsers/parser.h"

namespace effarchive {

// Refuses an input of which nothing was read.
class NothingFound : public Error {
 public:
  explicit NothingFound(const Error& why) : Error(why) {}
};

class Divider {
 public:
  // Free text is searched this far for its first sign of accounting, unless the options say to read all.
  static constexpr std::int64_t kLongestSearch = 16 * kMiB;

  // `size` is that of a file whose `tail` is given. The path and the options must outlive the divider.
  Divider(std::string_view path, std::string_view head, std::string_view tail, std::int64_t size,
          const ParseOptions& options);

  // If so, Cut is to be given the head, a line break and the tail, as all there is.
  bool reads_only_ends() const { return reads_only_ends_; }

  // As a Splitter's, for the whole input. Needs kPiecePadding.
  Piece Cut(std::string_view text, bool is_last);

  // Of all pieces so far.
  std::int64_t lines() const { return lines_; }
  std::string formats() const;
  std::size_t max_record_size() const { return part_.format ? part_.format->max_piece_size : kMaxPieceSize; }

 private:
  class Window;
  struct Part {
    const Format* format = nullptr;
    std::shared_ptr<Splitter> splitter;
  };
  // The formats that may open, a bit for each, and where the first may.
  struct Candidates {
    std::uint64_t formats = 0;
    std::size_t first = std::string_view::npos;
  };
  // Free text, and what ends it.
  struct Run {
    enum class Ending { kUnknownYet, kResumption, kOpening, kLength, kInputEnd };
    std::size_t start = 0, end = 0;
    Ending ending = Ending::kUnknownYet;
    const Format* format = nullptr;  // That opens; null where the last part's header comes again.
  };

  InputHead HeadAt(Window& window, std::size_t offset) const;
  const Format* FindOpening(Window& window, std::size_t offset, std::uint64_t candidates) const;
  Candidates CandidatesFrom(Window& window, std::size_t offset) const;
  Run FindRun(Window& window, std::size_t start) const;
  bool HoldsAnything(std::string_view text) const;
  void Open(const Format& format, Window& window, std::size_t offset);

  // Each takes what it can from `at_` on, and is false if it needs more text.
  bool TakePart(Window& window);
  bool TakeRun(Window& window, const Run& run);
  bool StaysInPart(Window& window, const Run& run) const;
  void AddPartPiece(Window& window, std::size_t end, bool is_last);
  void RefuseIfNothingFound(bool is_last) const;

  const std::string_view path_, tail_;
  const ParseOptions& options_;
  std::optional<LogReader> log_;
  std::string head_;  // Kept only until something is found.
  bool reads_only_ends_ = false, has_summary_ = false, has_other_text_ = false;

  Part part_;
  bool is_in_part_ = false;
  std::vector<const Format*> formats_;
  std::int64_t parts_ = 0, opening_line_ = 0, lines_ = 0, bytes_ = 0;

  // Of the piece that is being cut.
  std::size_t at_ = 0;
  std::vector<Passage> passages_;
};

}  // namespace effarchive
