// Which text of a row belongs to which column, and what it means there.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "parsers/expectations.h"
#include "parsers/slurm/sacct/fields.h"

namespace effarchive::testing {
namespace {

using ::testing::IsEmpty;

constexpr std::string_view kRunUuid = "0b0c1d2e-1111-4222-8333-444455556666";

// A job and its step, without a header.
std::string ExportedRows(std::string_view fields, std::string_view delimiter,
                         const std::map<std::string_view, std::string>& texts) {
  std::map<std::string_view, std::string> cells{{"JobID", "7"},           {"JobIDRaw", "7"},
                                                {"User", "u1"},           {"State", "FAILED"},
                                                {"ExitCode", "1:0"},      {"Submit", "1740988800"},
                                                {"Eligible", "Unknown"},  {"Start", "1740988800"},
                                                {"End", "1740988860"},    {"ElapsedRaw", "60"},
                                                {"Timelimit", "1:00:00"}, {"NNodes", "1"},
                                                {"AllocCPUS", "4"},       {"NodeList", "n1"},
                                                {"ReqMem", "8G"},         {"ReqTRES", "cpu=4,mem=8G"},
                                                {"TotalCPU", "01:00.5"},  {"AllocTRES", "cpu=4,mem=8G"}};
  cells.insert(texts.begin(), texts.end());
  const auto row = [&] {
    std::vector<std::string> values;
    for (const sacct::Column& column : sacct::ParseFieldList(fields)) values.push_back(cells[column.name]);
    return fmt::format("{}\n", fmt::join(values, delimiter));
  };
  const std::string job = row();
  for (const char* name : {"User", "Timelimit", "ReqMem", "ReqTRES", "Comment", "AdminComment"}) cells[name] = "";
  cells["JobID"] = cells["JobIDRaw"] = "7.0";
  cells["TRESUsageOutTot"] = "energy=0,fs/disk=5";
  return job + row();
}

TEST(SacctExport, ThePresetReadsTheFormerColumnsToo) {
  ASSERT_EQ(sacct::ParseFieldList(sacct::FormerFieldList("effarchive")).size(), 38);
  const Parsed::How how{.options = {.fields = "effarchive"}};
  const Parsed expected(ExportedRows("effarchive", "|", {{"JobName", "a"}}), how);
  ASSERT_EQ(expected.records.at(0).time_limit_s, kHour);
  for (const std::string_view fields : {std::string_view("effarchive"), sacct::FormerFieldList("effarchive")}) {
    const std::string rows = ExportedRows(fields, "|", {{"JobName", "a"}});
    for (const std::string& text : {rows, WithEach(rows, '\n', "|\n"), WithEach(rows, '|', ",")}) {
      EXPECT_EQ(Parsed(text, how).records, expected.records) << text;
      EXPECT_EQ(Parsed(text + text, how).records.back(), expected.records.back()) << text;
    }
  }
}

RC_GTEST_PROP(SacctExport, EachFreeTextMayHoldTheDelimiter, ()) {
  const std::string delimiter = *rc::gen::element<std::string>("|", ",");
  const auto text = [&] {
    const auto word = rc::gen::element<std::string>("", "a", "12", "lr=0.1", "00:10:00", "FAILED", "n2");
    return fmt::format("x{}",
                       fmt::join(*rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(word)), delimiter));
  };
  const std::string name = text();
  const std::string_view command = sacct::RecommendedCommand();
  const Parsed parsed(
      WithEach(command.substr(command.rfind(' ') + 1), ',', delimiter) + "\n" +
      ExportedRows("effarchive", delimiter, {{"Comment", text()}, {"AdminComment", text()}, {"JobName", name}}));
  RC_ASSERT(parsed.rejections.empty() && parsed.warnings.empty() && parsed.records.size() == 2U);
  for (const Record& record : parsed.records) RC_ASSERT(record.name.view() == name && record.cpus == 4);
}

TEST(SacctExport, OnlyAWorkflowsRuleIsKeptOfAComment) {
  const std::string comment = "rule_align_wildcards_secret";
  for (const std::string& text :
       {fmt::format("JobID|Comment|State|JobName\n7|{}|b\nc|FAILED|{}\n", comment, kRunUuid),
        fmt::format(R"({{"job_id": 7, "allocation_nodes": 1, "state": {{"current": "FAILED"}},)"
                    R"("time": {{"elapsed": 1}}, "comment": {{"job": "{}"}}, "name": "{}"}})",
                    comment, kRunUuid),
        fmt::format("JobId=7 JobName={}\n UserId=u(1) JobState=FAILED NumNodes=1\n Comment={}\n", kRunUuid, comment)}) {
    EXPECT_EQ(Parsed(text).records.at(0).name.str(), fmt::format("rule_align ({})", kRunUuid)) << text;
  }
}

TEST(SacctCells, ANameWithCommasMayStandBesideAList) {
  const std::string list = "billing=4,cpu=4,gres/gpu:a100=1,gres/gpu=1,mem=8G,node=1";
  for (const std::string name : {"a,b", "a, z", "lr=0.1,bs=32", "fit,n=5", "a,cpu=high", "a,,b", "x,mem"}) {
    for (const std::string& text : {fmt::format("JobID,JobName,AllocTRES,State\n1,{},{},FAILED\n", name, list),
                                    fmt::format("JobID,AllocTRES,JobName,State\n1,{},{},FAILED\n", list, name)}) {
      const Parsed parsed(text);
      ASSERT_THAT(parsed.rejections, IsEmpty()) << text;
      EXPECT_EQ(parsed.records.at(0).name.view(), name) << text;
      EXPECT_EQ(parsed.records.at(0).alloc_tres.view(), list) << text;
    }
  }
  EXPECT_EQ(Parsed("JobID,JobName,NodeList\n1,a,b,n1,m2\n").records.at(0).node_list.view(), "n1,m2");
}

TEST(SacctCells, NaIsANameUnlessRWroteIt) {
  const auto has_account = [](const char* text) { return bool{Parsed(text).records.back().account}; };
  EXPECT_TRUE(has_account("JobID|User|Account|Partition\n1|NA|NA|NA\n"));
  EXPECT_TRUE(has_account("JobID|User|Account\n1|u|NA\n1.0||NA\n"));
  EXPECT_TRUE(has_account("JobID,Account,NTasks\n1,NA,\n"));
  EXPECT_TRUE(has_account("JobID  Account\n------ -------\n1           NA\n"));
  EXPECT_FALSE(has_account("JobID|Account|NTasks\n1|NA|NA\n"));
  EXPECT_FALSE(has_account("JobID|User|Account\n1.0|NA|NA\n"));
  EXPECT_FALSE(has_account("\"JobID\",\"Account\",\"MaxRSS\"\n\"1\",NA,\"\"\n"));
  EXPECT_FALSE(has_account("JobID,User,Account\n1,u,NA\n"));
}

TEST(SacctCells, ThousandsMayBeSetApart) {
  const auto dump = [](const std::string& mark, const std::string& delimiter) {
    return WithEach(WithEach("JobID|JobIDRaw|NCPUS|ElapsedRaw|Start|MaxRSS|ConsumedEnergyRaw|JobName\n"
                             "\"1~234~567\"|\"1~234~567\"|\"1~024\"|\"7~000\"|\"1~740~988~800\"|\"1~048~576\"|"
                             "\"7~200\"|\"1,000\"\n"
                             "9_1|\"1~234~568\"|1|1||||a\n",
                             '~', mark),
                    '|', delimiter);
  };
  const Parsed expected(dump("", "|"));
  ASSERT_EQ(expected.records.size(), 2);
  for (const std::string& text :
       {dump(",", ","), dump(",", "\t"), dump(".", ";"), dump(" ", ";"), dump("\u202F", ";"), dump("'", ";")}) {
    EXPECT_EQ(Parsed(text).records, expected.records) << text;
  }
  EXPECT_EQ(Parsed("JobID;User\n123.456;u\n").records.at(0).id.ToString(), "123456");
  EXPECT_EQ(Parsed("JobID;User\n123.456;\n").records.at(0).step.view(), "456");
  EXPECT_THAT(Parsed("JobID,NCPUS\n1,4.000\n").rejections, RejectedAt(2, "decimals or thousands"));
  EXPECT_THAT(Parsed("JobID;NCPUS\n1;4,000\n").rejections, RejectedAt(2, "decimals or thousands"));
  EXPECT_THAT(Parsed("JobID|NCPUS\n1|10,24\n").rejections, RejectedAt(2, "not a number"));
}

TEST(SacctCells, AStampInScientificFormCountsUnlessItWasRounded) {
  EXPECT_EQ(Parsed("JobID,Start\n1,1.761900834E+09\n").records.at(0).start, 1'761'900'834);
  EXPECT_EQ(Parsed("JobID,Start\n1,1.76190083e+09\n").records.at(0).start, 1'761'900'830);
  EXPECT_THAT(Parsed("JobID,Start\n1,1.7619E+09\n").rejections, RejectedAt(2, "rounded"));
}

}  // namespace
}  // namespace effarchive::testing
