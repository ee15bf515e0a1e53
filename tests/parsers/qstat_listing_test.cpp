#include <algorithm>

#include "parsers/expectations.h"

namespace effarchive::testing {
namespace {

// One finished task of an array and the array's parent, in each form that qstat has for them.

constexpr std::string_view kFullText =
    "Job Id: 7[1].head\n"
    "    Job_Name = a|\"b\"\n"
    "    Job_Owner = u1@login\n"
    "    resources_used.cput = 03:00:00\n"
    "    resources_used.walltime = 01:00:00\n"
    "    job_state = X\n"
    "    ctime = Mon Mar  3 08:00:00 2025\n"
    "    exec_host = node1/0*2+no\n"
    "\tde2/0*2\n"
    "    Output_Path = login:/home/u1/a.o7.1\n"
    "    Resource_List.ncpus = 4\n"
    "    Variable_List = TOKEN=hunter2,F=() { \n"
    "  queue = hunter2\n"
    "\n"
    "}\n"
    "    stime = Mon Mar  3 08:10:00 2025\n"
    "    Exit_status = -11\n"
    "\n"
    "Job Id: 7[].head\n"
    "    job_state = B\n"
    "\n";

constexpr std::string_view kDsvText =
    R"(Job Id: 7[1].head|Job_Name=a\|"b"|Job_Owner=u1@login|resources_used.cput=03:00:00|)"
    "resources_used.walltime=01:00:00|job_state=X|ctime=Mon Mar  3 08:00:00 2025|exec_host=node1/0*2+node2/0*2|"
    R"(Output_Path=login:/home/u1/a.o7.1|Resource_List.ncpus=4|Variable_List=TOKEN=x\|queue=hunter2\\|)"
    "stime=Mon Mar  3 08:10:00 2025|Exit_status=-11\n"
    "Job Id: 7[].head|Job_Name=a|job_state=B\n";

constexpr std::string_view kFaultyJson = R"({
    "pbs_version":"19.1.3",
    "Jobs":{
        "7[1].head":{
            "Job_Name":"a|"b"",
            "Job_Owner":"u1@login",
            "resources_used":{
                "cput":"03:00:00",
                "walltime":"01:00:00"
            },
            "job_state":"X",
            "ctime":"Mon Mar  3 08:00:00 2025",
            "exec_host":"node1/0*2+node2/0*2",
            "Output_Path":"login:/home/u1/a.o7.1",
            "Resource_List":{
                "ncpus":004
            },
            "Variable_List":{
                "SEED":.123,
                "F":"() { it\'s
}
",
                "queue":"hunter2\"
            },
            "stime":"Mon Mar  3 08:10:00 2025",
            "Exit_status":-11
        },
        "7[].head":{
            "job_state":"B"
        }
    }
}
)";

constexpr std::string_view kCompactJson =
    R"({"pbs_version":"23.06","Jobs":{"7[1].head":{"Job_Name":"\u0061|\"b\"","Job_Owner":"u1@login",)"
    R"("resources_used":{"cput":"03:00:00","walltime":"01:00:00"},"job_state":"X","ctime":"Mon Mar  3 08:00:00 2025",)"
    R"("exec_host":"node1\/0*2+node2\/0*2","Output_Path":"login:/home/u1/a.o7.1","Resource_List":{"ncpus":4},)"
    R"("Variable_List":{"A":"\"9.head\":{}, \\","queue":"hunter2"},"stime":1740989400,"Exit_status":-11},)"
    R"("7[].head":{"job_state":"B"}}})";

constexpr std::string_view kTorqueXml =
    "<?xml version=\"1.0\"?>\n"
    "<Data><Job><Job_Id>8.head</Job_Id><Job_Name>a &amp; b</Job_Name><job_state>C</job_state>"
    "<resources_used><cput>60</cput></resources_used><exec_host>n1/0-3</exec_host>"
    "<exec_gpus>n1-gpu/1+n1-gpu/0+n1-gpu/1</exec_gpus><Variable_List>A=<hunter2</Variable_List>"
    "<exit_status>-11</exit_status><start_time>1740988800</start_time><comp_time>1740988900</comp_time></Job></Data>\n"
    "<Data>\n"
    "  <Job>\n"
    "    <Job_Id>9.head</Job_Id>\n"
    "    <job_state>Q</job_state>\n"
    "    <req_information>\n"
    "      <task_count.0>2</task_count.0><lprocs.0>6</lprocs.0><memory.0>1gb</memory.0>\n"
    "    </req_information>\n"
    "  </Job>\n"
    "</Data>\n";

TEST(QstatListing, FoldedAndRawLinesKeepTheAttributesApart) {
  const Parsed listing(kFullText);
  ASSERT_EQ(listing.records.size(), 1);
  const Record& job = listing.records[0];
  EXPECT_EQ(job.id.ToString(), "7[1]");
  EXPECT_EQ(job.name.view(), "a|\"b\"");
  EXPECT_EQ(job.user.view(), "u1");
  EXPECT_EQ(job.node_list.view(), "node1,node2");
  EXPECT_EQ(job.output.view(), "/home/u1/a.o7.1");
  EXPECT_FALSE(job.partition);
  EXPECT_EQ(job.state, State::kRequeued);
  EXPECT_EQ(job.start, kMarch3At8 + 10 * kMinute);
  EXPECT_EQ(job.end, kMarch3At8 + 70 * kMinute);
  EXPECT_EQ(job.cpu_ms, 3 * kHour * 1000);
}

TEST(QstatListing, EveryFormGivesTheSameRecord) {
  const Parsed expected(kFullText);
  for (const std::string& text : {std::string(kDsvText), std::string(kFaultyJson), std::string(kCompactJson),
                                  WithEach(kFullText, '\n', "\r\n"), WithEach(kFullText, '\t', "        "),
                                  WithEach(kFaultyJson, '\n', "\r\n"), "$ qstat -fxt\n\n" + std::string(kFullText)}) {
    const Parsed listing(text);
    EXPECT_EQ(listing.records, expected.records) << text;
    EXPECT_THAT(listing.rejections, ::testing::IsEmpty()) << text;
    ExpectSameInChunksOfAnySize(text);
  }
}

TEST(QstatListing, TheDelimiterOfDsvIsFound) {
  const Parsed listing("Job Id: 7.head;;Job_Name=a|b;;job_state=Q\n");
  EXPECT_EQ(listing.records.at(0).name.view(), "a|b");
}

TEST(QstatListing, StampsAreReadInTheGivenZone) {
  const Parsed listing(kFullText, {.options = {.zone = Zone("Europe/Oslo")}});
  EXPECT_EQ(listing.records.at(0).submit, kMarch3At8 - kHour);
}

TEST(QstatListing, ARequeuedJobWaitsWithoutItsLastRun) {
  const Parsed listing(
      "Job Id: 7.head\n    job_state = Q\n    stime = 1740988800\n    resources_used.walltime = 00:10:00\n");
  EXPECT_EQ(listing.records.at(0).state, State::kPending);
  EXPECT_FALSE(listing.records.at(0).start);
  EXPECT_FALSE(listing.records.at(0).elapsed_s);
}

TEST(QstatListing, NoJobsIsNoError) {
  EXPECT_THAT(Parsed("{\n\"pbs_version\":\"19.1.3\"\n}\n").records, ::testing::IsEmpty());
  EXPECT_THAT(Parsed("<Data></Data>\n").records, ::testing::IsEmpty());
}

TEST(QstatListing, TorquesXmlNestsItsResources) {
  const Parsed listing(kTorqueXml);
  ASSERT_EQ(listing.records.size(), 2);
  EXPECT_EQ(listing.records[0].name.view(), "a & b");
  EXPECT_EQ(listing.records[0].state, State::kTimeout);
  EXPECT_EQ(listing.records[0].elapsed_s, 100);
  EXPECT_EQ(listing.records[0].cpu_ms, 60'000);
  EXPECT_EQ(listing.records[0].gpus, 2);
  EXPECT_EQ(listing.records[1].cpus, 12);
  EXPECT_EQ(listing.records[1].mem_alloc_bytes, 2 * kGiB);
  ExpectSameInChunksOfAnySize(kTorqueXml);
}

TEST(QstatListing, AFileThatIsCutShortSaysSo) {
  EXPECT_THAT(Parsed(kFullText.substr(0, kFullText.find("de2"))).rejections, RejectedAt(1, "ends in the middle"));
  EXPECT_THAT(Parsed(kFaultyJson.substr(0, kFaultyJson.find("\"B\""))).rejections,
              RejectedAt(28, "ends in the middle"));
  EXPECT_THAT(Parsed(kTorqueXml.substr(0, kTorqueXml.find("1gb"))).rejections, RejectedAt(4, "no </Job>"));
  for (const std::string_view text : {kDsvText, kFaultyJson, kCompactJson, kTorqueXml}) {
    ExpectNoSilentLossWhenCut(text, text.find("job_state"));
  }
}

TEST(QstatListing, AMalformedJobIsNamedAndTheRestKept) {
  const Parsed listing(std::string(kFullText) + "Job Id: 8.head\n    job_state = R\n    Resource_List.mem = lots\n");
  EXPECT_EQ(listing.records.size(), 1);
  EXPECT_THAT(listing.rejections, RejectedAt(22, "Resource_List.mem should be a size"));
  EXPECT_THAT(Parsed("Job Id: 8.head\n    Job_Name = a\n").rejections, RejectedAt(1, "job_state"));
  EXPECT_THAT(Parsed("<Data>\n<Job><a></b></Job></Data>").rejections, RejectedAt(2, "not valid XML"));
}

}  // namespace
}  // namespace effarchive::testing
