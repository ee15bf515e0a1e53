// What `forget` has removed and is to stay out. Of a name, no more is kept than its keyed hash.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "archive/ledger.h"
#include "archive/store/archive.h"

namespace effarchive {

inline constexpr std::string_view kForgottenAttachment = "forgotten";

// One call of `forget`. It takes the jobs that pass all its tests.
struct Exclusion {
  // The most personal first. A job must have one of the names of each kind that is given.
  enum NameKind : std::size_t { kUser, kAccount, kCluster, kNameKinds };

  std::string key;  // Random. An archive has one, and those that came with a merge.
  std::array<std::set<std::uint64_t>, kNameKinds> names;
  std::int64_t since = 0, until = 0;  // A job must lie wholly inside.
  std::int64_t made_at = 0;           // Jobs that were submitted later are none of its business.
  // The hashes of removed records that did not bear the name, such as a log's, and would make a job on their own.
  std::set<std::uint64_t> nameless_records;
  // The archive's clusters at the time, or none for all. Another cluster has its own logins and its own retention.
  std::set<std::uint64_t> home_clusters;
  std::set<std::uint64_t> spared_jobs;  // Those that came while the user was asked, and so were never shown.
  // Jobs from scrontab that lost runs. The few that are left may look like those of a requeued job.
  std::set<std::uint64_t> recurring_jobs;
  std::int64_t made_ns = 0;  // By the clock, to be compared with the times of files.

  // The kind of name that it is about; kNameKinds if it is about a period alone.
  std::size_t Subject() const;
  // Whether it takes all that `other` does.
  bool Covers(const Exclusion& other) const;
};
using Exclusions = std::vector<Exclusion>;

// Empty, at no cost, where nothing was forgotten.
Exclusions ReadExclusions(const Archive& archive);
void WriteExclusions(Archive& archive, const Exclusions& exclusions);
// Keeps none that another covers, so that a nightly `forget --until` stays one.
void AddExclusion(Exclusion added, Exclusions& exclusions);

// An input whose path or options hold a forgotten name stays in the ledger, so that a folder's ingest passes over it,
// but under a hash.
inline constexpr std::string_view kForgottenPathPrefix = "forgotten:";
// Leaves one that is hidden already, unless format 1 or 2 did that, without a key. An empty key hides as they did.
void HidePath(LedgerEntry& entry, std::string_view key);

// Gives the paths under which an input may stand in the ledger if its own was hidden.
class HiddenPaths {
 public:
  explicit HiddenPaths(const Archive& archive);
  std::vector<std::string> Of(std::string_view path, std::string_view options) const;

 private:
  std::set<std::string> keys_;
};

}  // namespace effarchive
