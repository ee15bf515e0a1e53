// Jobs whose GPUs accounting measures in part, or not at all.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class GpuJobs : public ::testing::Test, public testing::Shell {
 protected:
  // Ten hours with one of four CPUs busy.
  testing::CsvRow JobWith(std::string_view gres, int gpu_use) const {
    Write("dump", fmt::format("JobID|User|State|ElapsedRaw|AllocTRES|TotalCPU|TRESUsageInTot\n"
                              "1|u|COMPLETED|36000|cpu=4,{0}mem=8G,node=1|10:00:00|\n"
                              "1.batch||COMPLETED|36000|cpu=4,{0}mem=8G,node=1|10:00:00|gres/gpuutil={1},mem=1G\n",
                              gres, gpu_use));
    return Csv("rm -f effarchive.db; effarchive ingest dump && effarchive jobs --columns all").at(0);
  }
};

TEST_F(GpuJobs, AZeroProvesNothingOnAMigSlice) {
  for (const char* type : {"1g.10gb", "nvidia_a100_3g.20gb", "1g.10gb+me", "h100_2g_20gb", "A100-MIG"}) {
    const testing::CsvRow job = JobWith(fmt::format("gres/gpu:{}=1,gres/gpu=1,", type), 0);
    EXPECT_EQ(job.at("gpu_peak"), "") << type;
    EXPECT_EQ(job.at("reclaimable_core_hours"), "") << type;
    EXPECT_THAT(job.at("findings"), Not(HasSubstr("gpu_idle"))) << type;
  }
  for (const char* type : {"a100", "a100_80gb", "v100-32g"}) {
    EXPECT_THAT(JobWith(fmt::format("gres/gpu:{}=1,gres/gpu=1,", type), 0).at("findings"), HasSubstr("gpu_idle"));
  }
}

TEST_F(GpuJobs, AShareOfAGpuMakesAGpuJob) {
  for (const auto& [gres, type] : {std::pair("gres/shard=2,", "shard"), std::pair("gres/shard:a100=2,", "shard"),
                                   std::pair("gres/mps=50,", "mps"), std::pair("", "shared")}) {
    const testing::CsvRow job = JobWith(gres, 95);
    EXPECT_EQ(job.at("gpu_type"), type);
    EXPECT_EQ(std::stod(job.at("gpu_peak")), 95) << gres;
    EXPECT_EQ(job.at("gpus") + job.at("gpu_hours"), "") << gres;
    EXPECT_EQ(job.at("wasted_hours"), "2") << gres;
    EXPECT_THAT(job.at("findings"), Not(HasSubstr("low_cpu"))) << gres;
    EXPECT_EQ(Csv("effarchive advise --min-runs 1").at(0).at("cpus"), "4") << gres;
  }
  EXPECT_EQ(JobWith("gres/mps=50,", 0).at("gpu_peak"), "");
  EXPECT_EQ(std::stod(JobWith("gres/shard=2,", 0).at("reclaimable_core_hours")), 30);
  EXPECT_THAT(JobWith("", 0).at("findings"), HasSubstr("low_cpu"));
}

TEST_F(GpuJobs, ASummaryOfTheWholeJobGivesItsPeak) {
  Write("summary",
        "Job ID : 1\nName : a\nUser : u\nState : COMPLETED\nCores : 1\nReserved walltime : 01:00:00\n"
        "Used walltime : 00:20:00\nUsed CPU time : 00:10:00\nMem reserved : 1G\nMax Disk Read : 1M\nMax GPU "
        "utilization : 54%\n");
  EXPECT_EQ(std::stod(Csv("effarchive ingest summary && effarchive jobs --columns gpu_peak").at(0).at("gpu_peak")), 54);
}

}  // namespace
}  // namespace effarchive
