// A piece of an input as the Divider found it: passages of formats' parts and of free text.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "parsers/joblog/log_reader.h"
#include "parsers/parser.h"

namespace effarchive {

struct Passage {
  std::size_t start = 0;
  Piece piece;                         // Free text has only a size.
  std::shared_ptr<Splitter> splitter;  // Null for free text.
  MarkFinder::Places marks{};          // Of free text.
  bool is_all = false;                 // It is free text that ends a file in which nothing else was found.
};

struct DividedPiece {
  std::vector<Passage> passages;
  std::shared_ptr<const std::string> plain;  // The piece as it looked on a screen; null if that is as it stands.
  bool is_whole_input = false;
  bool has_several_parts = false;  // The fault of one then does not refuse the others.

  void Parse(std::string_view text, const LogReader& log, RecordSink& sink) const;
};

}  // namespace effarchive
