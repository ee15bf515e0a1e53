// Tells which jobs and names some exclusions take, from their hashes alone. Several threads may use it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "archive/forgotten.h"
#include "model/rules/runs.h"

namespace effarchive {

// For each Exclusion::NameKind.
inline constexpr std::array kNamesOfJob{&Job::user, &Job::account, &Job::cluster};
inline constexpr std::array kNamesOfRecord{&Record::user, &Record::account, &Record::cluster};

// What Exclusion::nameless_records hashes of a record. Empty if it has a name of that kind, or makes no job on its own.
std::string SketchIfNameless(const Record& record, std::size_t kind);

// What an exclusion holds of a spared or recurring job. It stays the same when the job starts or ends.
std::uint64_t HashOfId(const Exclusion& exclusion, const Job& job);

class Sieve {
 public:
  explicit Sieve(Exclusions exclusions);

  const Exclusions& exclusions() const { return exclusions_; }

  // What Takes reads.
  static FieldSet Fields();
  // Without its runs, a job is told only by its names and times.
  bool Takes(const Job& job, std::span<const Run* const> runs = {}) const;
  bool KnowsToRecur(const Job& job) const;
  // False if no job that these records make can be taken. Far quicker than making the jobs.
  bool MayTakeFrom(const RecordBatch& batch) const;
  // The kinds of name of which some exclusion is about this one.
  std::vector<std::size_t> KindsAbout(std::string_view name) const;

 private:
  struct Hit {
    const Exclusion* exclusion;
    std::size_t kind;  // Exclusion::kNameKinds for a nameless record.
    friend bool operator==(const Hit&, const Hit&) = default;
  };
  std::vector<Hit> Find(std::string_view text) const;
  bool KnowsNameless(const Record& record, std::size_t kind) const;

  const Exclusions exclusions_;
  std::map<std::string, std::unordered_multimap<std::uint64_t, Hit>> hits_by_key_;
  std::array<bool, Exclusion::kNameKinds> has_names_{}, has_nameless_{};
  Number latest_until_;  // Of those that are about a period alone.
};

}  // namespace effarchive
