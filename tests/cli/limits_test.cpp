// The limits of docs/limits.md, each passed under a cap on memory.

#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// `repeat TEXT SIZE` gives that many bytes of a text.
constexpr std::string_view kRepeat = R"(repeat() { yes -- "$1" | tr -d '\n' | head -c "$2"; }; )";

class Limits : public ::testing::Test, public testing::Shell {
 protected:
  // Ingests what a script prints, into a new archive.
  testing::Ran Ingest(const std::string& script) const {
#ifdef __SANITIZE_ADDRESS__
    const std::string cap;  // The sanitizer reserves terabytes of addresses.
#else
    const std::string cap = "ulimit -v 1048576; ";
#endif
    return Shell::Run(std::string(kRepeat) + "{ " + script + "; } >input; rm -f effarchive.db; " + cap +
                      "effarchive ingest --threads 2 input");
  }

  void ExpectRefusal(const std::string& script, const std::string& cause) const {
    const testing::Ran ran = Ingest(script);
    EXPECT_EQ(ran.status, 2) << script;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }

  void ExpectWarning(const std::string& script, const std::string& warning, const std::string& job_ids) const {
    const testing::Ran ran = Ingest(script);
    EXPECT_EQ(ran.status, 0) << script;
    EXPECT_THAT(ran.err, HasSubstr(warning)) << script;
    EXPECT_EQ(Out("effarchive jobs --format jobid"), job_ids);
  }
};

TEST_F(Limits, ALongLineIsRefused) {
  ExpectRefusal("echo 'JobID|State'; echo '1|FAILED'; repeat '||||||||' 17M", "16.0 MiB of line");
  ExpectRefusal("echo '03/03/2025 09:10:00;Q;5.head;'; printf '03/03/2025 09:10:00;S;5.head;'; repeat 'n1/0+' 17M",
                "16.0 MiB of line 2");
}

TEST_F(Limits, ALineOfDelimitersJustBelowTheLimitIsSetAside) {
  const testing::Ran ran =
      Ingest(R"(echo 'JobID|State'; seq -f '%g|FAILED' 3; printf '"4"'; repeat '||||||||' 15M; echo; echo '5|FAILED')");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("input:5:"));
}

TEST_F(Limits, DeepJsonIsRefused) {
  ExpectRefusal(R"(echo '{"jobs":[{"allocation_nodes":'; repeat '[[[[' 1M)", "nested more than 64 deep");
}

TEST_F(Limits, ALargeExportIsRefused) {
  ExpectRefusal("echo '<xport>'; repeat '<row><v>1.0000000000e+00</v></row>' 65M", "64.0 MiB, which is the limit");
  ExpectRefusal("echo '<rrd>'; repeat '<a/>' 10M", "2,500,000 XML tags");
  ExpectRefusal("echo Timestamp,load_one; echo 1740988800,1; repeat ',1,1' 1M", "100,000 columns");
}

TEST_F(Limits, ADumpOfTooManyColumnsIsRefused) {
  ExpectRefusal("printf JobID; repeat '|User|State|Account' 3800; echo", "over 512 columns");
}

TEST_F(Limits, AJs1BombCostsOnlyItsSummary) {
  Out("{ echo '{'; head -c 17M /dev/zero | tr '\\0' ' '; echo '}'; } | gzip -1 | base64 -w0 >blob");
  for (const std::string job : {
           "JobID|State|AdminComment\\n1|FAILED|JS1:%s\\n",
           "JobId=1 JobName=x\\n UserId=u1(1) JobState=FAILED NumNodes=1\\n AdminComment=JS1:%s\\n",
           R"({"job_id":1,"allocation_nodes":1,"state":{"current":"FAILED"},"time":{"elapsed":1},)"
           R"("comment":{"administrator":"JS1:%s"}})",
       }) {
    ExpectWarning("printf '" + job + "' $(<blob)", "unpack to over 16.0 MiB", "1\n");
  }
}

TEST_F(Limits, XmlThatDeclaresEntitiesIsRefused) {
  const std::string entities = R"(echo '<!DOCTYPE x [<!ENTITY e0 "ha">'; for n in $(seq $levels); do )"
                               R"(echo "<!ENTITY e$n '$(repeat "&e$((n - 1));" 40)'>"; done; echo ']>'; )";
  for (const std::string levels : {"levels=2; ", "levels=10; "}) {
    ExpectRefusal(levels + entities + "echo '<Data><Job><Job_Id>&e2;</Job_Id></Job></Data>'", "declares XML entities");
    ExpectRefusal(levels + entities + "echo '<rrd><step>&e2;</step></rrd>'", "declares XML entities");
  }
}

TEST_F(Limits, AVastHostListCostsOnlyItsNodes) {
  ExpectWarning("echo 'JobId=1 UserId=u1(1) Name=x JobState=FAILED NodeList=n[0-1000000] WorkDir=/'",
                "limit of 1,000,000 hosts", "1\n");
  ExpectWarning("echo 'JobID|State|NodeList'; echo '1|FAILED|r[1-99999]n[1-99999]'", "limit of 1,000,000 hosts", "1\n");
  EXPECT_THAT(Out("effarchive job 1"), HasSubstr("r[1-99999]n[1-99999]"));
}

TEST_F(Limits, AVastRangeStaysAsItIsWritten) {
  ExpectWarning(R"(printf 'JobID|State\n2_[0-99999999999:2]|PENDING\n2_4|FAILED\n')", "limit of 4,000,001",
                "2_4\n2_[0-99999999999:2]\n");
  ExpectWarning("echo 'JobId=2 ArrayJobId=2 ArrayTaskId=0-5000000 JobName=x UserId=u1(1) JobState=PENDING NumNodes=1'",
                "limit of 4,000,001", "2_[0-5000000]\n");
  ExpectWarning(R"(printf '{"job_id":2,"allocation_nodes":1,"state":{"current":"PENDING"},"time":{"elapsed":0},'; )"
                R"(printf '"array":{"job_id":2,"task":"0x'; repeat FFFFFFFF 2M; echo '"}}')",
                "limit of 4,000,001", "2\n");
}

TEST_F(Limits, AVastListingOfNodesIsRefused) {
  ExpectRefusal("echo 'NODELIST PARTITION CPUS'; echo 'n1 p 8'; echo 'n[1-1000000] q 8'", "over 1,000,000 nodes");
}

TEST_F(Limits, ALongListingOfNodesIsRead) {
  for (const std::string node : {R"(NodeName=n%s CPUTot=8 RealMemory=9 Partitions=p\n Reason=$text\n)",
                                 R"(n%s\n state = free\n np = 8\n note = $text\n)"}) {
    const testing::Ran ran = Ingest("text=$(repeat x 20000); printf \"" + node + "\" $(seq 900)");
    EXPECT_THAT(ran.err, HasSubstr("900 records"));
  }
}

// `footer STEPS` prints a log of job 7000, in which step N used N KiB.
constexpr std::string_view kLongFooter = R"(footer() {
  echo 'Starting job 7000 on n1 at Mon Mar 3 08:00:00 UTC 2025'; yes output | head -c 70000; echo
  table() { printf '%s usage stats:\nJobID %93s\n------------ %s\n' "$1" $2 $(repeat - 86); }
  rows() { for n in $(seq $2); do printf '7000.%-7s %86s\n' $n $n$1; done; echo; }
  table 'Task and CPU' AllocCPUS; printf '7000 %94s\n' 4; rows '' $1
  table Memory MaxRSS; rows K $1
  table Disk MaxDiskRead; rows K $1
  echo 'Job 7000 completed at Mon Mar 3 09:00:00 UTC 2025'
}; )";

TEST_F(Limits, AFooterLongerThanALogsTailIsReadWhole) {
  for (const int steps : {300, 1000}) {
    const testing::Ran ran = Ingest(std::string(kLongFooter) + "footer " + std::to_string(steps));
    EXPECT_THAT(ran.err, Not(HasSubstr("warning")));
    EXPECT_EQ(Out("effarchive jobs --columns cpus,mem_peak_bytes --format csv"),
              "cpus,mem_peak_bytes\n4," + std::to_string(steps * 1024) + "\n");
  }
}

TEST_F(Limits, AFooterThatCannotBeReadWholeIsNamed) {
  EXPECT_THAT(Ingest(std::string(kLongFooter) + "footer 4000").err, HasSubstr("the limit for a footer"));
}

}  // namespace
}  // namespace effarchive
