// node_exporter counts the seconds that each CPU has spent in each mode. Together they say how busy a node was.
#pragma once

#include <set>
#include <string>

#include "parsers/prometheus/points.h"

namespace effarchive {

class NodeCpuTime {
 public:
  // Its steps are those of the first series that is added, or longer ones if there would be very many.
  explicit NodeCpuTime(std::span<const Point> first);

  // The points are of a counter, or else of its rate. `cpu` is empty where a query has joined the CPUs.
  void Add(std::string_view cpu, std::string_view mode, bool is_counter, std::span<const Point> points);
  // cpu_idle, which includes waiting for I/O, and cpu_num. None if the modes that were added cannot tell.
  std::vector<Series> Finish(const std::string& host) const;

 private:
  struct Seconds {
    float resting = 0, in_any_mode = 0, watched = 0;
  };

  void Cover(std::span<const Point> points);
  void AddInterval(double from, double until, const Seconds& each_second);
  void DoubleStep();

  TimeGrid grid_;
  std::vector<Seconds> steps_;
  std::set<std::string, std::less<>> cpus_, modes_;
};

}  // namespace effarchive
