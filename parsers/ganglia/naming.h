#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/parser.h"

namespace effarchive {

// One of gmond's own, such as `load_one` or `gpu0_util`.
bool IsWellKnownMetric(std::string_view name);

// What a column of an export measures.
struct SeriesName {
  std::string host, metric;
  double scale = 1;  // To the unit in which Ganglia keeps the metric.
};

// No export is bound to name its host or its metric. They are taken from the user's options, else from the column's
// label, else from the path: HOST_METRIC.xml or HOST/METRIC.xml.
class SeriesNamer {
 public:
  explicit SeriesNamer(const InputHead& head);

  // A name for each column. Where there is none, because the column is of no one known node, the sink is told why.
  std::vector<std::optional<SeriesName>> Name(std::span<const std::string> labels, RecordSink& sink) const;

 private:
  SeriesName NameColumn(std::string_view label, bool is_only_column, RecordSink& sink) const;
  std::string GuessHost(std::string_view metric, RecordSink& sink) const;

  std::string given_host_, given_metric_;
  std::string folder_, stem_;
  SeriesName in_stem_;  // Empty unless the file's name ends in a well-known metric.
};

}  // namespace effarchive
