// The sample data in an archive, for tests that go through a whole list of columns.
#pragma once

#include "analysis/analysed_archive.h"
#include "ingest/ingest.h"
#include "support/scratch.h"

namespace effarchive::testing {

inline const AnalysedArchive& SampleSite() {
  static const std::string folder = EFFARCHIVE_SOURCE_DIR "/sample-data/";
  static const Scratch scratch;
  static const AnalysedArchive site(
      [] {
        ArchiveOptions options{.file = scratch / "sample.db", .zone = "UTC"};
        std::vector<std::string> inputs;
        for (const char* name : {"sacct", "slurm", "logs", "pbs", "ganglia", "sinfo"}) inputs.push_back(folder + name);
        Archive archive(options, Access::kCreate);
        Ingest(archive, inputs, {});
        archive.Commit();
        return options;
      }(),
      SettingsFile(folder + "site.toml"));
  return site;
}

}  // namespace effarchive::testing
