// One record of Grid Engine's accounting, whichever format it came in.
#pragma once

#include <tsl/robin_map.h>

#include <string_view>

#include "base/stamps.h"
#include "parsers/parser.h"

namespace effarchive {

// Its values as they were printed; empty where the format has none.
struct GridRow {
  std::string_view queue, host, group, owner, name, number, account, project, task, pe_task;
  std::string_view submit, start, end, failed, exit_status, deleted_by;
  std::string_view wallclock, cpu, largest_rss_kib, max_rss, max_vmem;
  std::string_view environment, slots;
  std::string_view options;  // Those of qsub. Only the resources after -l are taken from them.

  // Sets the value that has this name in qacct's output or in JSON, if it is one of these.
  void Set(std::string_view field, std::string_view value);
};

class GridRowReader {
 public:
  GridRowReader(const ParseOptions& options, RecordSink& sink)
      : site_(options.grid_engine), stamps_(options.zone, DateOrder::kMonthFirst), sink_(sink), texts_(sink.texts()) {}

  // Gives the sink its record, or rejects it at `where`.
  void Read(const GridRow& row, std::string_view where);

 private:
  struct Request {
    Number time_limit_s, mem_bytes, gpus;
    Text names;
    bool limits_address_space = false;
  };

  Request ParseRequest(const GridRow& row);
  Number Required(std::string_view name, Number value);
  Number Checked(std::string_view name, std::string_view text, Number value);
  Number Stamp(std::string_view name, std::string_view text);
  Text Name(std::string_view text);
  void ReadRun(const GridRow& row, Record& job);
  void ReadRequest(const GridRow& row, Number address_space, Record& job);

  const GridEngineSettings& site_;
  StampReader stamps_;
  RecordSink& sink_;
  TextPool& texts_;
  std::string_view fault_;
  tsl::robin_map<std::uint64_t, Request> requests_;  // By a hash of their text: most jobs repeat another's.
};

}  // namespace effarchive
