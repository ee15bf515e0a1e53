// An archive in a scratch folder, filled from texts, for tests below the command line.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ingest/ingest.h"
#include "query/scan/scan.h"
#include "support/scratch.h"

namespace effarchive::testing {

class Site : public Scratch {
 public:
  explicit Site(std::int64_t segment_weight = kSegmentWeight) : segment_weight_(segment_weight) {}

  ArchiveOptions options() const {
    return {.file = folder() / "site.db", .zone = "UTC", .segment_weight = segment_weight_};
  }

  // One call of ingest.
  Site& Add(const std::vector<std::string>& texts, const IngestOptions& how = {}) {
    std::vector<std::string> files;
    files.reserve(texts.size());
    for (const std::string& text : texts) files.push_back(Write("input-" + std::to_string(++inputs_), text));
    Archive archive(options(), Access::kCreate);
    Ingest(archive, files, how);
    archive.Commit();
    return *this;
  }

  // They last until the next call.
  const std::vector<Job>& Jobs() {
    const Archive archive(options(), Access::kRead);
    list_ = std::make_unique<JobList>();
    CollectJobs(JobSource(archive), Filter(), FieldSet::All(), *list_);
    return list_->jobs;
  }

  Doubts SumDoubts() const { return Archive(options(), Access::kRead).manifest().SumDoubts(); }

 private:
  std::int64_t segment_weight_;
  int inputs_ = 0;
  std::unique_ptr<JobList> list_;
};

}  // namespace effarchive::testing
