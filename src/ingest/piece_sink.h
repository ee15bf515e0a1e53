#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "archive/ledger.h"
#include "ingest/input_reader.h"
#include "model/listed_account.h"

namespace effarchive {

// What one piece of an input held.
struct ParsedPiece {
  InputId input = 0;
  std::int64_t records = 0;  // That it added to the batch.
  std::vector<Series> series;
  std::vector<ListedNode> nodes;
  std::vector<ListedAccount> accounts;
  std::int64_t steps = 0;
  std::int64_t rejected_lines = 0;
  std::int64_t bad_records = 0;          // Those of them that are damaged records, and not other text.
  std::vector<RejectedLine> rejections;  // The first of them.
  std::set<std::string> warnings;
};

// Parses a piece into `batch`, marking its records with their input, and with `cluster` if they name none.
// If it throws, it has added none.
ParsedPiece ParsePiece(const InputReader::Cut& cut, InputId input, std::string_view cluster, RecordBatch& batch);

}  // namespace effarchive
