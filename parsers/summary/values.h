#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/parser.h"
#include "parsers/summary/amounts.h"
#include "parsers/summary/block.h"

namespace effarchive::summary {

// The values of one summary, by what they mean. One that cannot be read is unknown, and is remembered as a fault.
class Values {
 public:
  struct Fault {
    std::string_view where;
    std::string cause;
  };

  // Of two values for one field the one with the surer label counts, and one above the job's id counts last.
  explicit Values(const Block& block);
  explicit Values(Block&&) = delete;  // The values point into it.
  // Fills in what is missing, but for figures of use and what scripts print of their own node and GPU's number.
  void AddSpares(std::span<const Item> items);
  // Takes a PBS list's `cput=` and the like for labels.
  void AddEntries();

  const Item* Find(Field field) const { return items_[static_cast<std::size_t>(field)]; }
  std::span<const Item* const> entries() const { return entries_; }

  // Without a remark in brackets, and empty if it is not set.
  std::string_view Plain(Field field) const;
  // The same, and empty unless it is one word with a letter in it, as names of users and queues are.
  std::string_view Word(Field field) const;
  Number Count(Field field);
  Number Stamp(Field field, StampReader& stamps);
  Share Duration(Field field);  // In milliseconds.
  Share Size(Field field);

  // Remembers "LABEL should be EXPECTED" unless `is_valid`.
  void Expect(bool is_valid, Field field, std::string_view expected);
  const std::vector<Fault>& faults() const { return faults_; }

 private:
  void Add(const Item& item, Field field);
  Share ReadAmounts(Field field, TakeAmount take, Number unit, std::string_view expected);

  std::array<const Item*, kFieldCount> items_{};
  std::array<bool, kFieldCount> is_spare_{};
  std::vector<const Item*> entries_;
  std::vector<Fault> faults_;
};

}  // namespace effarchive::summary
