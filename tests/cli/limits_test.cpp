// The limits of docs/limits.md, each passed under a cap on memory.

#include <gmock/gmock.h>

#include "support/shell.h"

namespace effarchive {
namespace {

using ::testing::HasSubstr;

class Limits : public ::testing::Test, public testing::Shell {
 protected:
  // Ingests what a script prints, in which `repeat TEXT SIZE` gives that many bytes of a text.
  testing::Ran Ingest(const std::string& script) const {
#ifdef __SANITIZE_ADDRESS__
    const std::string cap;  // The sanitizer reserves terabytes of addresses.
#else
    const std::string cap = "ulimit -v 1048576; ";
#endif
    return Shell::Run(R"(repeat() { yes "$1" | tr -d '\n' | head -c "$2"; }; { )" + script + "; } >input; " + cap +
                      "effarchive ingest --threads 2 input");
  }

  void ExpectRefusal(const std::string& script, const std::string& cause) const {
    const testing::Ran ran = Ingest(script);
    EXPECT_EQ(ran.status, 2) << script;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
};

TEST_F(Limits, ALongLineIsRefused) {
  ExpectRefusal("echo 'JobID|State'; echo '1|FAILED'; repeat '||||||||' 17M", "16.0 MiB of line");
  ExpectRefusal("echo '03/03/2025 09:10:00;Q;5.head;'; repeat 'n1/0+n2/0+' 17M", "16.0 MiB of line 2");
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

TEST_F(Limits, AJs1BombCostsOnlyItsSummary) {
  const testing::Ran ran = Ingest(
      "echo 'JobID|State|AdminComment'; "
      "echo \"1|FAILED|JS1:$({ echo '{'; repeat '        ' 17M; echo '}'; } | gzip -1 | base64 -w0)\"");
  EXPECT_THAT(ran.err, HasSubstr("unpack to over 16.0 MiB"));
  EXPECT_EQ(Out("effarchive jobs --format jobid"), "1\n");
}

TEST_F(Limits, EntitiesAreNotExpanded) {
  Write("jobs.xml",
        "<!DOCTYPE Data [<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]>\n"
        "<Data><Job><Job_Id>1.head</Job_Id><Job_Name>x&b;&#65;</Job_Name><job_state>Q</job_state></Job></Data>\n");
  EXPECT_EQ(Ingest("cat jobs.xml").status, 0);
  EXPECT_EQ(Csv("effarchive jobs --columns name").at(0).at("name"), "x&b;A");
}

TEST_F(Limits, VastListsAndRangesStayAsTheyAreWritten) {
  Write("dump", "JobID|State|NodeList\n1|FAILED|r[1-99999]n[1-99999]\n2_[0-99999999999:2]|PENDING|\n2_4|FAILED|n1\n");
  EXPECT_EQ(Ingest("cat dump").status, 0);
  EXPECT_EQ(Out("effarchive jobs --format jobid"), "1\n2_4\n2_[0-99999999999:2]\n");
  EXPECT_THAT(Out("effarchive job 1"), HasSubstr("r[1-99999]n[1-99999]"));
}

}  // namespace
}  // namespace effarchive
