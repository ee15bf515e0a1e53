#include "parsers/slurm/js1.h"

#include <gtest/gtest.h>

#include "model/node_usage.h"
#include "model/notes.h"
#include "support/printers.h"

namespace effarchive {
namespace {

// {"nodes":{"g1":{"cpus":2,"total_time":10.5,"gpu_total_memory":{"0":800,"1":800},"gpu_utilization":{"1":9.5}}}}
constexpr std::string_view kGpuBlob =
    "JS1:H4sIAAAAAAAAAyWKXQqAIBCE77LPImsglJcRKRHBP2p9KPHuac3DDDPzNUj5sBeoBk5M30sdbWFAmUzQ"
    "5KMFJZBLBq5U/a/RxnzeE0dQKyID8WX/oUo++MeQz2ky49u47EMvBvOqy24AAAA=";

TEST(Js1, GivesEachNodesAndGpusFigures) {
  TextPool texts;
  Record record;
  ASSERT_TRUE(ReadJs1("site text " + std::string(kGpuBlob) + " more", texts, record));
  EXPECT_EQ(FindNote(record.notes, note::kJs1), kGpuBlob);
  const std::vector<NodeUsage> nodes = DecodeNodeUsage(record.node_usage);
  ASSERT_EQ(nodes.size(), 1);
  EXPECT_EQ(nodes[0].host, "g1");
  EXPECT_EQ(nodes[0].cpus, 2);
  EXPECT_EQ(nodes[0].cpu_ms, 10'500);
  EXPECT_EQ(nodes[0].mem_peak_bytes, Number());
  ASSERT_EQ(nodes[0].gpus.size(), 2);
  EXPECT_EQ(nodes[0].gpus[0].mem_total_bytes, 800);
  EXPECT_EQ(nodes[0].gpus[0].eff_milli, Number());
  EXPECT_EQ(nodes[0].gpus[1].eff_milli, 9'500);
}

TEST(Js1, CommentsWithoutABlobAddNothing) {
  for (const std::string_view comment : {"", "JS1:Short", "JS1:None", "moved by the operator"}) {
    TextPool texts;
    Record record;
    EXPECT_TRUE(ReadJs1(comment, texts, record)) << comment;
    EXPECT_EQ(record, Record()) << comment;
  }
}

TEST(Js1, ACutBlobAddsNothing) {
  for (std::size_t size = 8; size < kGpuBlob.find_last_not_of('='); ++size) {
    TextPool texts;
    Record record;
    EXPECT_FALSE(ReadJs1(kGpuBlob.substr(0, size), texts, record)) << size;
    EXPECT_EQ(record, Record()) << size;
  }
}

TEST(Js1, ABlobThatClaimsAGigabyteIsNotUnpacked) {
  TextPool texts;
  Record record;
  EXPECT_FALSE(ReadJs1("JS1:H4sIAAAAAAACA6tWystPSS1WsqqurQUAc/SGdAAAAEA=", texts, record));
}

TEST(Js1, ABlobThatIsNoGzipIsDamaged) {
  TextPool texts;
  Record record;
  EXPECT_FALSE(ReadJs1("JS1:h4siaaaa", texts, record));
}

}  // namespace
}  // namespace effarchive
