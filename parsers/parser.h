// What a format provides and what it is given. Parsers turn bytes into records; they neither print nor store.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/stamps.h"
#include "base/zone.h"
#include "model/listed_account.h"
#include "model/listed_node.h"
#include "model/record.h"
#include "model/series.h"
#include "parsers/site_habits.h"
#include "parsers/summary/site_lines.h"

namespace effarchive {

// A dump's name for one of sacct's columns.
struct RenamedColumn {
  std::string name, sacct_name;
};

// What the user said about the inputs. It wins over any guess.
struct ParseOptions {
  Zone zone;  // Of stamps that name none. Copy it before use.
  DateOrder date_order = DateOrder::kUnknown;
  std::string fields;  // The columns of a dump without a header, or a preset's name.
  std::vector<RenamedColumn> renamed_columns;
  std::vector<summary::SiteLine> summary_lines;
  LsfSettings lsf;
  GridEngineSettings grid_engine;
  std::string host, metric;
  std::vector<std::string> folders;  // Those that were given as inputs, each with a slash at its end.
  bool reads_all = false;            // Even the middle of a very long log.
};

// An input from some line on, decompressed and without a byte-order mark.
struct InputHead {
  static constexpr std::size_t kSize = 64 * 1024;

  std::string_view path;  // "-" for standard input.
  std::string_view
      text;  // As it looked on a screen: see plain_text.h. At most kSize bytes, so its last line may be cut.
  const ParseOptions& options;
  std::string_view tail;  // The last kSize bytes of a longer file that is not compressed; else empty.
  std::string_view raw;   // The same lines as they stand.
  std::int64_t line = 1;
  bool is_in_log = false;  // A job's own output may stand here, so a format must be surer of itself.
};

// Receives what one piece of an input holds.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  // The pool for the texts of accepted records.
  virtual TextPool& texts() = 0;
  virtual void Accept(const Record& record) = 0;
  virtual void Accept(Series series) = 0;
  // A sink that is only ever given jobs need not take these.
  virtual void AcceptNode(const ListedNode& /*node*/) {}
  virtual void AcceptAccount(const ListedAccount& /*account*/) {}
  // Sets aside the line holding `where`, a view into the piece. The cause names the field and what it should have
  // held. It is stored, so it never quotes the input, which may hold secrets.
  virtual void Reject(std::string_view where, std::string cause) = 0;
  // The same for a line that is no damaged record, and so casts no doubt on the records around it.
  virtual void LeaveUnread(std::string_view where, std::string cause) { Reject(where, std::move(cause)); }
  // Says something about the input as a whole. Repeats are shown once.
  virtual void Warn(std::string message) = 0;
};

// A stretch of an input that can be parsed without the rest, on any thread, while its Splitter lives.
struct Piece {
  std::size_t size = 0;
  std::function<void(std::string_view text, RecordSink& sink)> parse;
};

// This many bytes after the end of a piece's text, a head or a tail may be read, whatever they hold.
// It lets vector code overrun.
inline constexpr std::size_t kPiecePadding = 64;
// No single record is larger. Cut into cells, a text can take thirty times its room.
inline constexpr std::size_t kMaxPieceSize = 16 * 1024 * 1024;
// The same for wordy formats: a job in JSON with all its steps, or a whole export of Ganglia's.
inline constexpr std::size_t kMaxDocumentSize = 64 * 1024 * 1024;

// Follows one part of an input, such as a dump below its header, and cuts it into pieces, in order.
// This is the one serial stage of an ingest, so it does as little as it can.
class Splitter {
 public:
  virtual ~Splitter() = default;
  // How much of the front of `text` is of this part. Its first line is. What it leaves is offered to every other
  // reader.
  virtual std::size_t MeasureOwn(std::string_view text) = 0;
  // Whether the part surely goes on with this line, after lines that were not its own.
  virtual bool Resumes(std::string_view line) = 0;
  // Returns a piece from the front of `text`, which is of the part and not yet taken. A size of 0 asks for more text,
  // and is not allowed if `is_last`. The records must not depend on where `text` happens to end.
  virtual Piece Cut(std::string_view text, bool is_last) = 0;
  // A line that starts just such a part again. A loop of `sacct -j` writes one for every job.
  virtual std::string_view header() const { return {}; }
  // Whether it wants the text as it stands, and not as it looked on a screen.
  virtual bool ReadsRawText() const { return false; }
};

// A text that holds none of a reader's marks is not shown to it. They are in lower case, and match in any.
using Marks = std::array<std::string_view, 4>;

// An Error thrown by `open`, `Cut` or `parse` refuses the input; the caller adds the file's name.
struct Format {
  std::string_view name;
  Marks marks;
  // Whether a part starts with the head's first line. It is asked of many lines, so it must soon say no.
  bool (*opens)(const InputHead& head);
  std::unique_ptr<Splitter> (*open)(const InputHead& head);
  std::size_t max_piece_size = kMaxPieceSize;
  bool may_open_above_mark = false;  // Else its first line holds one.
  bool is_found_in_logs = true;      // False where a program's own output can look just the same.
};

}  // namespace effarchive
