// Turns Prometheus's series into the nodes' metrics, under the names and in the units that the archive keeps.
#pragma once

#include <map>
#include <set>
#include <string>

#include "parsers/parser.h"
#include "parsers/prometheus/cpu_time.h"

namespace effarchive {

using SeriesLabels = std::map<std::string, std::string, std::less<>>;

// A series can span pieces, and a node's CPU time many series. So these formats are read as they are cut, in order, and
// a piece only hands over what was finished within it.
class SeriesGatherer {
 public:
  explicit SeriesGatherer(const ParseOptions& options) : host_(options.host), metric_(options.metric) {}

  // Ends the series before it. False if this one is of no use, so that its points need not be read.
  bool Begin(const SeriesLabels& labels);
  // False if the point lies in no time that a scrape can have.
  bool Add(Point point);
  // `offset` is into the text that is being cut.
  void Reject(std::size_t offset, const char* cause) { harvest_.rejections.emplace_back(offset, cause); }
  Piece EndPiece(std::size_t size, bool is_last);

 private:
  struct Meaning {
    std::string host, metric, cpu, mode;
    double scale = 1, most = 1e18;
    bool is_counter = false;
  };
  struct Harvest {
    std::vector<Series> series;
    std::vector<std::pair<std::size_t, const char*>> rejections;
    std::set<std::string> warnings;
  };

  std::optional<Meaning> Interpret(const SeriesLabels& labels);
  void EndSeries();
  void EndCpuTime();

  std::string host_, metric_;
  std::optional<Meaning> meaning_;
  std::vector<Point> points_;
  std::map<std::string, NodeCpuTime> cpu_time_;
  Harvest harvest_;
  bool has_any_ = false;
};

}  // namespace effarchive
