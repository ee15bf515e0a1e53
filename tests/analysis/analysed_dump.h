#pragma once

#include <fmt/format.h>

#include <map>

#include "analysis/analysed_archive.h"
#include "support/sacct_job.h"
#include "support/site.h"

namespace effarchive::testing {

// An archive of one dump, open for analysis.
class AnalysedDump {
 public:
  explicit AnalysedDump(const std::string& dump, const std::string& settings = "")
      : analysed_(site_.Add({dump}).options(), SettingsFile(site_.Write("site.toml", settings))) {}

  const AnalysedArchive* operator->() const { return &analysed_; }
  const AnalysedArchive& operator*() const { return analysed_; }

 private:
  Site site_;
  AnalysedArchive analysed_;
};

// By the names of its columns. What is unknown is empty.
using NamedRow = std::map<std::string, std::string>;

inline std::vector<NamedRow> NamedRows(const Table& table) {
  std::vector<NamedRow> rows;
  for (const Row& row : table.rows) {
    NamedRow& named = rows.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Real number = AsReal(row[i]);
      named[table.headings[i].name] = number ? fmt::format("{:.12g}", *number) : std::string(TextOf(row[i]));
    }
  }
  return rows;
}

}  // namespace effarchive::testing
