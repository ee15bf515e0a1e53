#pragma once

#include <vector>

#include "parsers/joblog/log_reader.h"
#include "parsers/text/forwarding_sink.h"

namespace effarchive {

// Gathers what a log holds, since which job it is the log of may depend on all of that.
class OwnJobSink final : public ForwardingSink {
 public:
  OwnJobSink(const LogReader& log, RecordSink& sink) : ForwardingSink(sink), log_(log) {}

  using ForwardingSink::Accept;
  void Accept(const Record& record) override { records_.push_back(record); }
  void AcceptNode(const ListedNode& node) override { nodes_.push_back(node); }

  struct Context {
    bool is_all = false;      // The rest of the file holds nothing.
    bool has_output = false;  // It holds other text than formats' parts.
    bool has_parts = false;   // It holds those.
  };
  // Hands the records on, with the log's path as the `output` of its own job.
  void Deliver(Context context);

 private:
  const LogReader& log_;
  std::vector<Record> records_;
  std::vector<ListedNode> nodes_;
};

}  // namespace effarchive
