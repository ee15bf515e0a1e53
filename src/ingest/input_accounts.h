// Turns what became of each input into the ledger and the ingest's summary, without holding all of them.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "archive/node_listings.h"
#include "base/error.h"
#include "ingest/ingest.h"
#include "ingest/input_list.h"
#include "model/listed_account.h"

namespace effarchive {

struct InputAccount {
  Input input;
  bool is_unchanged = false;
  std::string skipped_because;
  LedgerEntry entry;
  std::int64_t steps = 0, series = 0, bad_records = 0;
  std::set<std::string> warnings;
  std::vector<ListedNode> nodes;
  std::vector<ListedAccount> accounts;
};

class InputAccounts {
 public:
  InputAccounts(Archive& archive, const IngestOptions& options)
      : archive_(archive), options_(options), first_id_(archive.manifest().last_input + 1) {}

  // From any thread, and in any order. The ids follow the ledger's last without a gap.
  void Add(InputAccount&& account);
  // After the last. Throws an Error for the first input that had too many bad lines.
  IngestSummary Finish();

 private:
  // The inputs that one part of the ledger is for.
  struct Part {
    std::size_t done = 0;
    std::vector<LedgerEntry> entries;
  };
  void AddRead(InputAccount& account, Part& part);
  void Store(Part& part);

  Archive& archive_;
  const IngestOptions& options_;
  const InputId first_id_;

  std::mutex mutex_;
  IngestSummary summary_;
  std::map<InputId, Part> parts_;
  std::optional<std::pair<InputId, Error>> refusal_;
};

}  // namespace effarchive
