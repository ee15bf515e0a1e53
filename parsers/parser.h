// What a format provides and what it is given. Parsers turn bytes into records; they neither print nor store.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "model/listed_node.h"
#include "model/record.h"
#include "model/series.h"
#include "model/zone.h"
#include "parsers/text/stamps.h"

namespace effarchive {

// What the user said about the inputs. It wins over any guess.
struct ParseOptions {
  Zone zone;  // Of stamps that name none. Copy it before use.
  DateOrder date_order = DateOrder::kUnknown;
  std::string fields;  // The columns of a dump without a header, or a preset's name.
  std::string host, metric;
};

// The first bytes of an input, decompressed and without a byte-order mark.
struct InputHead {
  static constexpr std::size_t kSize = 64 * 1024;

  std::string_view path;  // "-" for standard input.
  std::string_view text;  // At most kSize bytes, so its last line may be cut.
  const ParseOptions& options;
  std::string_view tail;  // The last kSize bytes of a longer file that is not compressed; else empty.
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
  // Sets aside the line holding `where`, a view into the piece. The cause names the field and what it should have
  // held. It is stored, so it never quotes the input, which may hold secrets.
  virtual void Reject(std::string_view where, std::string cause) = 0;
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
// No piece, and so no single record, is larger. Cut into cells, a text can take thirty times its room.
inline constexpr std::size_t kMaxPieceSize = 16 * 1024 * 1024;
// The same for wordy formats: a job in JSON with all its steps, or a whole export of Ganglia's.
inline constexpr std::size_t kMaxDocumentSize = 64 * 1024 * 1024;

// Cuts one input into pieces, in order. It is the one serial stage of an ingest, so it does as little as it can.
class Splitter {
 public:
  virtual ~Splitter() = default;
  // Returns a piece from the front of `text`, the input not yet taken. A size of 0 asks for more text, and is not
  // allowed if `is_last`. The records must not depend on where `text` happens to end.
  virtual Piece Cut(std::string_view text, bool is_last) = 0;
};

// An Error thrown by `open`, `Cut` or `parse` refuses the input; the caller adds the file's name.
struct Format {
  // How much of an input is read.
  enum class Extent {
    kWhole,
    kEnds,  // The first and last kLogEndSize bytes, joined by a line break, as one last piece.
  };
  static constexpr std::size_t kLogEndSize = 64 * 1024;

  std::string_view name;
  bool (*recognise)(const InputHead& head);
  std::unique_ptr<Splitter> (*open)(const InputHead& head);
  Extent extent = Extent::kWhole;
  std::size_t max_piece_size = kMaxPieceSize;
};

}  // namespace effarchive
