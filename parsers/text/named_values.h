#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/stamps.h"
#include "model/record.h"
#include "parsers/parser.h"

namespace effarchive {

// What precedes a remark in brackets: `22.50 GB (estimated maximum)`, `u0001(20001)`.
std::string_view WithoutRemark(std::string_view value);
// The same, and empty for a word that says that there is no value, such as `N/A`.
std::string_view PlainValue(std::string_view value);

// The values of one record that names them, as `Name=value`. They are views into the input.
// A value that is absent or says so (`N/A`, `(null)`, `--`) is unknown. One that cannot be read spoils the record.
class NamedValues {
 public:
  // Of two values with one name the first counts, since free text, which may imitate a name, comes last.
  void Add(std::string_view name, std::string_view value) { items_.push_back({name, value}); }
  void Clear();

  bool Has(std::string_view name) const;
  // As it stands, or empty.
  std::string_view Raw(std::string_view name) const;
  // Without a remark, and empty if it is not set.
  std::string_view Plain(std::string_view name) const;

  Number Count(std::string_view name);
  Number Size(std::string_view name);
  Number Seconds(std::string_view name);
  Number Stamp(std::string_view name, StampReader& stamps);
  State JobState(std::string_view name);
  // `status:signal`, or a status alone.
  void ReadExitCode(std::string_view name, Record& record);

  void Spoil(std::string_view where, std::string cause);
  // Spoils the record unless `is_valid`: "NAME should be EXPECTED".
  void Expect(bool is_valid, std::string_view name, std::string_view expected);
  // Accepts the record, or rejects the line of its first bad value; `start` stands in for one that is missing.
  void Deliver(const Record& record, std::string_view start, RecordSink& sink) const;

 private:
  struct Item {
    std::string_view name, value;
  };
  struct Fault {
    std::string_view where;
    std::string cause;
  };
  Number Read(std::string_view name, std::string_view expected, auto parse);

  std::vector<Item> items_;
  std::optional<Fault> fault_;
};

}  // namespace effarchive
