#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "archive/jobs.h"
#include "housekeeping/forget.h"
#include "housekeeping/merge.h"
#include "housekeeping/verify.h"
#include "ingest/ingest.h"
#include "support/scratch.h"

namespace effarchive::testing {

// Archives and inputs by their names in a scratch folder. Each step does what the command of that name does.
class Archives : public ::testing::Test, public Scratch {
 protected:
  using Names = std::vector<std::string>;

  ArchiveOptions Options(const std::string& name, const std::string& zone = "UTC") const {
    return {.file = folder() / name, .zone = zone, .segment_weight = segment_weight_};
  }
  Archive Open(const std::string& name, Access access = Access::kRead) const { return {Options(name), access}; }
  void Copy(const std::string& from, const std::string& to) const { Write(to, Read(from)); }

  void IngestInto(const std::string& name, const Names& inputs, const std::string& zone = "UTC") const {
    Archive archive(Options(name, zone), Access::kCreate);
    const Manifest before = archive.manifest();
    Ingest(archive, PathsOf(inputs), {});
    CommitWithoutForgotten(archive, before);
  }
  void MergeInto(const std::string& name, const Names& sources) const { Merge(Options(name, ""), PathsOf(sources)); }
  ForgetSummary ForgetIn(const std::string& name, const ForgetRequest& request,
                         const ForgetSummary* shown = nullptr) const {
    Archive archive = Open(name, Access::kWrite);
    return Forget(archive, request, shown);
  }
  void UndoIn(const std::string& name, const ForgetRequest& request) const {
    Archive archive = Open(name, Access::kWrite);
    UndoForgetting(archive, request);
    archive.Commit();
  }
  bool IsSound(const std::string& name) const { return Verify(Options(name)).damages.empty(); }

  // "1 2 ".
  std::string IdsIn(const std::string& name) const {
    std::string ids;
    ForEachStoredJob(Open(name), &Job::id, [&](const Job& job) { ids += job.id.ToString() + " "; });
    return ids;
  }
  // A line for each.
  std::string JobsIn(const std::string& name) const {
    std::string lines;
    ForEachStoredJob(Open(name), FieldSet::All(), [&](const Job& job) {
      lines += fmt::format("{} {} {} {} {}", job.id.ToString(), job.cluster.view(), job.user.view(), job.name.view(),
                           StateName(job.state));
      for (const Number figure :
           {job.raw_id, Number(job.attempts), job.submit, job.end, job.cpus, job.cpu_ms, job.mem_peak_bytes})
        lines += figure ? fmt::format(" {}", *figure) : " ?";
      lines += '\n';
    });
    return lines;
  }

  std::int64_t segment_weight_ = kSegmentWeight;

 private:
  Names PathsOf(Names names) const {
    for (std::string& name : names) name = folder() / name;
    return names;
  }
};

}  // namespace effarchive::testing
