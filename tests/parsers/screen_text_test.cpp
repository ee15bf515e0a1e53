// What commands print, as it arrives from a terminal, a web page or `grep --color`.

#include <array>

#include "parsers/expectations.h"
#include "parsers/text/plain_text.h"

namespace effarchive::testing {
namespace {

constexpr auto kScreenSamples = std::to_array<std::string_view>({
    "Job ID  Username Queue Jobname SessID NDS TSK Memory Time  S Time\n"
    "21.head u1       work  md       34449   2   8   64gb 24:00 R 08:25\n"
    "   n1/0-3+n\n"
    "   2/0-3\n"
    "22.head u2       work\n",

    "Job Id: 7.head\n    job_state = R\n    exec_host = n1/0+no\n\tde2/0\n    ctime = Mon Mar  3 08:00:00 2025\n\n"
    "Job Id: 8.head\n    Job_Name = cut\n",

    "Job Id: 7.head|Job_Name=md|job_state=R|ctime=Mon Mar  3 08:00:00 2025\nJob Id: 8.head|Job_Name=cut\n",

    "03/03/2025 08:00:00;S;7.head;user=u1 start=1740988800 exec_host=n1/0\nno event\n",

    "JobId=5 JobName=x\n   UserId=u1(1) JobState=RUNNING\n   NumNodes=2 NumCPUs=8\n\nJobId=6 JobName=cut\n",

    "JobId=5 UserId=u1(1) Name=x JobState=FAILED ProcCnt=8 WorkDir=/w\nno job\n",

    "       JobID      State  AllocCPUS \n------------ ---------- ---------- \n"
    "5             COMPLETED          4 \n5.batch       COMPLETED            \n6             NO_STATES          4 \n",

    "JobID|MaxRSS|NTasks\n5.0|1024K|2\n5.1|many|2\n",

    "NODELIST PARTITION CPUS MEMORY\nn[1-2] batch 8 16000\nn3 batch 8\n",

    "NodeName=n1 CPUTot=8\n   RealMemory=16000 Partitions=batch\n\nNodeName=cut Arch=x86_64\n",

    "n1\n     state = free\n     np = 8\n\ncut\n     state = free\n",
});

void ExpectReadAs(std::string_view decorated, std::string_view plain) {
  const Parsed clean(plain);
  ASSERT_FALSE(clean.records.empty() && clean.nodes.empty()) << plain;
  ASSERT_EQ(clean.rejections.size(), 1) << plain;
  for (const std::size_t chunk_size : {1, 7, 50, 1 << 20}) {
    const Parsed parsed(decorated, {.chunk_size = chunk_size});
    EXPECT_EQ(parsed.format, clean.format) << plain;
    EXPECT_EQ(parsed.records, clean.records) << plain;
    EXPECT_EQ(parsed.nodes, clean.nodes) << plain;
    EXPECT_EQ(parsed.rejections, clean.rejections) << plain;
  }
}

TEST(ScreenText, NoBreakSpacesAreBlanks) {
  for (const std::string_view sample : kScreenSamples) ExpectReadAs(WithEach(sample, ' ', kNoBreakSpace), sample);
}

TEST(ScreenText, ColoursAreDropped) {
  for (const std::string_view sample : kScreenSamples) {
    ExpectReadAs("\x1b[?2004l\r" + WithEach(sample, '1', "\x1b[01;31m\x1b[K1\x1b[m\x1b[K"), sample);
    ExpectReadAs(WithEach(sample, '\n', "\x1b[0m\r\n"), sample);
  }
}

TEST(ScreenText, ADelimitedDumpKeepsWhatItsNamesHold) {
  EXPECT_EQ(Parsed("JobID|JobName\n1|a\u00A0\x1b[1mb\n").records.at(0).name.view(), "a\u00A0\x1b[1mb");
  EXPECT_EQ(Parsed("JobID\u00A0JobName\u00A0User\n1\u00A0a b\u00A0u1\n").records.at(0).name.view(), "a b");
}

}  // namespace
}  // namespace effarchive::testing
