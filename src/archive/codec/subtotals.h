// What a segment's jobs add up to for each user in each account. Like the jobs they are a cache, and they spare
// the commonest reports from reading any job.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/totals.h"

namespace effarchive {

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
  };
  Totals& TotalsOf(Owner owner);
  std::uint32_t& SlotOf(Owner owner);

  std::vector<Owner> owners_;
  std::vector<Totals> totals_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(64);  // Places in both, counting from 1.
};

// Names that are unknown are empty. Throws a NewerError.
using SubtotalVisitor = std::function<void(std::string_view account, std::string_view user, const Totals& totals)>;
void DecodeSubtotals(std::string_view block, const SubtotalVisitor& visit);

}  // namespace effarchive
