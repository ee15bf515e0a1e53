#include <gmock/gmock.h>

#include "parsers/parse.h"

namespace effarchive::testing {
namespace {

using ::testing::ElementsAre;

TEST(NodeListings, ScontrolGivesWhatJobsCanHave) {
  const Parsed parsed(R"(NodeName=gpu01 Arch=x86_64 CoresPerSocket=4
   CPUAlloc=0 CPUEfctv=14 CPUTot=16 CPULoad=1.33
   Gres=gpu:a100:2(S:0,1),gpu:t4:1
   RealMemory=32000 AllocMem=0 FreeMem=23184 Sockets=2 Boards=1
   CoreSpecCount=1 CPUSpecList=14-15 MemSpecLimit=2000
   State=DRAIN ThreadsPerCore=2 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A
   Partitions=gpu,debug
   Reason=Low RealMemory=1 [slurm@2025-11-02T10:00:00]

NodeName=cn01 CPUTot=8 Gres=(null) RealMemory=1 ThreadsPerCore=1 Partitions=batch
NodeName=cut01 Arch=x86_64
)");
  EXPECT_THAT(parsed.nodes, ElementsAre(ListedNode{"gpu01", "gpu", 14, 30000 * kMiB, 3, 2},
                                        ListedNode{"gpu01", "debug", 14, 30000 * kMiB, 3, 2},
                                        ListedNode{"cn01", "batch", 8, {}, 0, 1}));
  ASSERT_EQ(parsed.rejections.size(), 1);
  EXPECT_EQ(parsed.rejections[0].line, 11);
}

TEST(NodeListings, SinfoInItsLongForm) {
  const Parsed parsed(R"(Fri Dec 25 12:18:48 2026
NODELIST   NODES PARTITION       STATE CPUS    S:C:T MEMORY TMP_DISK WEIGHT AVAIL_FE REASON
cn01           1    batch*        down 16      2:4:2  32000        0      1   (null) Not responding
)");
  EXPECT_THAT(parsed.nodes, ElementsAre(ListedNode{"cn01", "batch", 16, 32000 * kMiB, {}, 2}));
}

TEST(NodeListings, SinfoWithChosenColumns) {
  const Parsed parsed(
      "PARTITION|NODES|CPUS|MEMORY|GRES|NODELIST\ngpu|2|16|32000|gpu:a100:2|g[1-2]\nnew|0|0|0|(null)|\n"
      "cut|9|16|32000|(null)|cn01,cn0\n");
  EXPECT_THAT(parsed.nodes, ElementsAre(ListedNode{"g1", "gpu", 16, 32000 * kMiB, 2, {}},
                                        ListedNode{"g2", "gpu", 16, 32000 * kMiB, 2, {}}));
  EXPECT_EQ(parsed.rejections.size(), 1);
}

TEST(NodeListings, SinfoWithoutExactSizesIsRefused) {
  EXPECT_THROW(Parsed("PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST\ngpu up infinite 1 idle gpu01\n"), Error);
  EXPECT_THROW(Parsed("PARTITION CPUS MEMORY NODELIST\nall 16+ 32000+ cn[1-9]\n"), Error);
}

TEST(NodeListings, PbsProVnodesAndQueues) {
  const Parsed parsed(
      "n1\n     Mom = n1.example.org\n     resources_available.mem = 0b\n     resources_available.ncpus = 0\n\n"
      "n1[0]\n     Mom = n1.example.org\n     resources_available.mem = 64gb\n     resources_available.ncpus = 16\n"
      "     resources_available.ngpus = 2\n     resources_available.Qlist = workq,lo\n\tng\n");
  EXPECT_THAT(parsed.nodes, ElementsAre(ListedNode{"n1[0]", "workq", 16, 64 * kGiB, 2, {}},
                                        ListedNode{"n1[0]", "long", 16, 64 * kGiB, 2, {}}));
}

TEST(NodeListings, TorqueNodesServeAnyQueue) {
  const Parsed parsed(
      "n1\n     state = free\n     np = 8\n     ntype = cluster\n     status = totmem=9999kb,physmem=4096kb,ncpus=8\n"
      "     total_cores = 4\n     total_threads = 8\n");
  EXPECT_THAT(parsed.nodes, ElementsAre(ListedNode{"n1", "", 8, 4 * kMiB, 0, 2}));
}

TEST(NodeListings, SinfoSavedByASpreadsheet) {
  const Parsed parsed(
      "\"NodeList\",\"Partition\",\"GRES\",\"CPUS\"\n\"g[1,3]\",gpu,\"gpu:a100:2,gpu:t4:1\",16.0\n,,,\n"
      "g4,gpu,gpu:a100:2,16,32\nTotal,,,48\n");
  EXPECT_THAT(parsed.nodes,
              ElementsAre(ListedNode{"g1", "gpu", 16, {}, 3, {}}, ListedNode{"g3", "gpu", 16, {}, 3, {}}));
  ASSERT_EQ(parsed.rejections.size(), 2);
  EXPECT_EQ(parsed.rejections[0].line, 4);
}

TEST(NodeListings, ARowOfSinfoThatLostItsEndDoesNotSayThereAreNoGpus) {
  const Parsed parsed("NODELIST|PARTITION|CPUS|GRES\ng1|gpu|16");
  EXPECT_TRUE(parsed.nodes.empty());
  EXPECT_EQ(parsed.rejections.size(), 1);
}

TEST(NodeListings, ThreadsShareACoreOnlyWhereTheyAreTheCpus) {
  for (const auto& [cpus, sharing] : {std::pair("64", 2), std::pair("32", 1)}) {
    for (const std::string& text :
         {"NodeName=n1 CoresPerSocket=16 RealMemory=9 Sockets=2 ThreadsPerCore=2 Partitions=p CPUTot=" +
              std::string(cpus),
          "NODELIST|PARTITION|S:C:T|CPUS\nn1|p|2:16:2|" + std::string(cpus),
          "NODELIST|PARTITION|SOCKETS|CORES|THREADS|CPUS\nn1|p|2|16|2|" + std::string(cpus)}) {
      const Parsed parsed(text + "\n");
      EXPECT_EQ(parsed.nodes.at(0).threads_per_core, sharing) << text;
      EXPECT_THAT(parsed.warnings, ::testing::IsEmpty()) << text;
    }
  }
  const Parsed without_cores("NODELIST|PARTITION|THREADS|CPUS\nn1|p|2|32\n");
  EXPECT_EQ(without_cores.nodes.at(0).threads_per_core, 2);
  EXPECT_THAT(without_cores.warnings, ElementsAre(::testing::HasSubstr("%z")));
}

}  // namespace
}  // namespace effarchive::testing
