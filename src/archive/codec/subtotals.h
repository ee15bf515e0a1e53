// What a segment's jobs add up to for each user in each account. Like the jobs they are a cache, and they spare
// the commonest reports from reading any job.
#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/totals.h"

namespace effarchive {

// The sums that a block holds, in its order. The manifest keeps the list that its blocks were written with.
using SubtotalNames = std::vector<std::string>;
SubtotalNames TodaysSubtotalNames();
// Those of them that this release knows.
MeasureSet MeasuresAmong(const SubtotalNames& names);

class SubtotalsEncoder {
 public:
  void Start();
  // Their texts must last until Finish.
  void Add(std::span<const Job> jobs);
  // In the order of their first jobs. Empty if there are none.
  std::string Finish() const;

 private:
  struct Owner {
    Text account, user;
    Totals totals;
  };
  std::vector<Owner> owners_;
  tsl::robin_map<std::uint64_t, std::size_t> places_;  // By the hashes of both names.
};

// Names that are unknown are empty. Throws a NewerError.
using SubtotalVisitor = std::function<void(std::string_view account, std::string_view user, const Totals& totals)>;
void DecodeSubtotals(std::string_view block, const SubtotalNames& names, const SubtotalVisitor& visit);

}  // namespace effarchive
