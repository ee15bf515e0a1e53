// Takes forgotten names out of what is not a job's own: the paths of logs, and the ledger. A name that some job keeps,
// such as that of a user who has come back, is left.
#pragma once

#include <mutex>
#include <set>
#include <span>
#include <string>

#include "archive/ledger.h"
#include "housekeeping/sieve.h"

namespace effarchive {

// Several threads may use it. It reads the archive's jobs when it first meets a name, so ask it before changing any.
class NameEraser {
 public:
  NameEraser(const Archive& archive, const Sieve& sieve) : archive_(archive), sieve_(sieve) {}

  // `/home/[forgotten]/slurm-55.out`. A name counts only as a whole word.
  std::string Erase(std::string_view text) const;
  // Both return how many paths have changed.
  std::int64_t EraseFrom(RecordBatch& batch) const;
  std::int64_t EraseFrom(std::span<LedgerEntry> ledger) const;

 private:
  bool IsForgotten(std::string_view word) const;
  // Only once IsForgotten has found a name.
  bool IsKept(std::string_view word) const;

  const Archive& archive_;
  const Sieve& sieve_;
  mutable std::once_flag has_read_jobs_;
  mutable std::array<std::set<std::string, std::less<>>, Exclusion::kNameKinds> kept_names_;
};

}  // namespace effarchive
