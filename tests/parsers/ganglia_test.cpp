#include <fmt/format.h>
#include <fmt/ranges.h>

#include "parsers/expectations.h"

namespace effarchive::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The same five minutes of load, from 08:00, in each form of export.

constexpr std::string_view kLoadDump = R"(<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE rrd SYSTEM "rrdtool.dtd">
<rrd>
  <step>15</step> <!-- Seconds -->
  <lastupdate>1740989117</lastupdate>
  <ds><name> sum </name></ds>
  <rra><cf>MAX</cf><pdp_per_row>4</pdp_per_row><database><row><v>9</v></row></database></rra>
  <rra>
    <cf>AVERAGE</cf><pdp_per_row> 4 </pdp_per_row>
    <cdp_prep><ds><value>NaN</value></ds></cdp_prep>
    <database>
      <!-- 08:01 --> <row><v>NaN</v></row>
      <row><v> 1.5000000000e+00 </v></row><row><v>NaN</v></row><row><v>2.0000000000e+00</v></row>
      <row><v>NaN</v></row>
    </database>
  </rra>
</rrd>
)";

constexpr std::string_view kLoadXport = R"(<xport><meta><start>1740988860</start><step>60</step>
<legend><entry>load_one</entry></legend></meta><data>
<row><v>NaN</v></row><row><v>1.5e+00</v></row><row><v>NaN</v></row><row><v>2.0e+00</v></row></data></xport>)";

constexpr std::string_view kLoadXportWithTimes = R"(<xport><meta><start>1740988800</start><step>60</step>
<legend><entry></entry></legend></meta><data><row><t>1740988920</t><v0>1.5</v0></row>
<row><t>1740988980</t><v0>NaN</v0></row><row><t>1740989040</t><v0>2</v0></row></data></xport>)";

constexpr std::string_view kLoadJson = R"({ "about": "RRDtool graph JSON output",
  "meta": { "start": 1740988800, "step": 60, "legend": [ "load_one" ] },
  "data": [
    [ "1740988920",1.5e+00 ],
    [ "1740988980",null ],
    [ "1740989040",2.0e+00 ]
  ]
})";

constexpr std::string_view kLoadOldJson = R"({ about: 'RRDtool xport JSON output',
  meta: { start: 1740988920, step: 60, legend: [ '' ] },
  data: [ [ 1.5e+00 ], [ null ], [ 2.0e+00 ] ] })";

constexpr std::string_view kLoadFetch =
    "                sum\n\n1740988920: 1,5000000000e+00\n1740988980: -nan\n1740989040: 2.0000000000e+00\n";

constexpr std::string_view kLoadCsv =
    "Timestamp,cn01 last hour  \n2025-03-03T09:02:00+01:00,1.5\n2025-03-03T09:03:00+01:00,NaN\n"
    "2025-03-03T09:04:00+01:00,2\n";

constexpr std::string_view kLoadSavedCsv =
    "Load\r\n\"TIMESTAMP\";\"1-min\\g\"\r\n;\r\n3.3.2025 08:04;2\r\n3.3.2025 08:03;\r\n3.3.2025 08:02;\"1,5\"\r\n";

constexpr std::string_view kLoadWebJson = R"([{"ds_name":"sum","host_name":"","metric_name":"1-min ",)"
                                          R"("datapoints":[[1.5,1740988920],["NaN",1740988980],[2,1740989040]]}])";

std::vector<std::string> SeriesAsText(const Parsed& parsed) {
  std::vector<std::string> texts;
  for (const Series& one : parsed.series) {
    texts.push_back(fmt::format("{} {} from {} by {}: {}", one.host, one.metric, one.start - kMarch3At8, one.step_s,
                                fmt::join(one.samples, " ")));
  }
  return texts;
}

std::vector<std::string> NamesOf(const std::string& labels, const Parsed::How& how) {
  const std::string samples = std::ranges::count(labels, ',') == 0 ? ",1" : ",1,1";
  const Parsed parsed(fmt::format("Timestamp,{0}\n1740988860{1}\n1740988920{1}\n", labels, samples), how);
  std::vector<std::string> names;
  for (const Series& one : parsed.series) names.push_back(one.host + " " + one.metric);
  return names;
}

TEST(Ganglia, EveryExportGivesTheSameSeries) {
  for (const std::string_view text : {kLoadDump, kLoadXport, kLoadXportWithTimes, kLoadJson, kLoadOldJson, kLoadFetch,
                                      kLoadCsv, kLoadSavedCsv, kLoadWebJson}) {
    const Parsed parsed(text, {.path = "rrds/alder/CN01/load_one.xml.gz", .chunk_size = 16});
    EXPECT_THAT(SeriesAsText(parsed), ElementsAre("cn01 load_one from 60 by 60: 1.5 nan 2")) << text;
    EXPECT_THAT(parsed.rejections, IsEmpty()) << text;
    EXPECT_THAT(parsed.warnings, IsEmpty()) << text;
    EXPECT_THAT(parsed.records, IsEmpty());
  }
}

TEST(Ganglia, MissingRowsBreakASeries) {
  const Parsed parsed(std::string(kLoadFetch) + "1740992400: 3.0000000000e+00\n", {.path = "n1_load_one.txt"});
  EXPECT_THAT(SeriesAsText(parsed),
              ElementsAre("n1 load_one from 60 by 60: 1.5 nan 2", "n1 load_one from 3540 by 60: 3"));
}

TEST(Ganglia, TheMemoryReportIsInBytes) {
  const Parsed parsed("Timestamp,Free\\g\n1740988860,2048\n1740988920,1024\n", {.options = {.host = "n1"}});
  EXPECT_THAT(SeriesAsText(parsed), ElementsAre("n1 mem_free from 0 by 60: 2 1"));
}

TEST(Ganglia, NamesComeFromOptionsThenLabelsThenThePath) {
  EXPECT_THAT(NamesOf("sum", {.path = "a/gpu01_gpu0_mem_total.csv"}), ElementsAre("gpu01 gpu0_mem_total"));
  EXPECT_THAT(NamesOf("sum", {.path = "a/gpu01_mem_total.csv"}), ElementsAre("gpu01 mem_total"));
  EXPECT_THAT(NamesOf("sum", {.path = "n1.example.org/ib_rate.rrd.csv"}), ElementsAre("n1.example.org ib_rate"));
  EXPECT_THAT(NamesOf("load_one,ib_rate", {.path = "a/n1.csv"}), ElementsAre("n1 load_one", "n1 ib_rate"));
  EXPECT_THAT(NamesOf("User,Wait", {.path = "n1/ganglia-metrics.csv"}), ElementsAre("n1 cpu_user", "n1 cpu_wio"));
  EXPECT_THAT(NamesOf("n1,n2", {.path = "a/load_one.csv"}), ElementsAre("n1 load_one", "n2 load_one"));
  EXPECT_THAT(NamesOf("n2 cpu_idle", {.path = "n1/load_one.csv"}), ElementsAre("n2 cpu_idle"));
  EXPECT_THAT(NamesOf("n2 cpu_idle", {.path = "-", .options = {.host = "N3", .metric = "m"}}), ElementsAre("n3 m"));
}

TEST(Ganglia, WhatIsOfNoKnownNodeIsLeftOutWithAWarning) {
  const auto expect_warning = [](std::string_view text, const std::string& path, const std::string& warning) {
    const Parsed parsed(text, {.path = path});
    EXPECT_THAT(parsed.series, IsEmpty()) << path;
    EXPECT_THAT(parsed.warnings, Contains(HasSubstr(warning))) << path;
  };
  expect_warning(kLoadDump, "load_one.xml", "--host");
  expect_warning(kLoadDump, "-", "--metric");
  expect_warning(kLoadDump, "alder/__SummaryInfo__/load_one.xml", "totals");
  expect_warning("sum num\n1740988860: 8.0e+00 4.0e+00\n1740988920: nan nan\n", "n1/load_one.txt", "totals");
  expect_warning("Timestamp,1-min,Nodes\n1740988860,8,4\n1740988920,8,4\n", "n1/load.csv", "totals");
}

TEST(Ganglia, DamageIsNamedWithItsLine) {
  const auto cut_at = [](std::string_view text, std::string_view end) {
    return Parsed(text.substr(0, text.find(end)), {.path = "n1/load_one"}).rejections;
  };
  EXPECT_THAT(cut_at(kLoadDump, "0e+00 </v>"), RejectedAt(13, "cut short"));
  EXPECT_THAT(cut_at(kLoadXport, "</data>"), RejectedAt(3, "cut short"));
  EXPECT_THAT(cut_at(kLoadJson, "null"), RejectedAt(5, "cut short"));
  EXPECT_THAT(cut_at(kLoadWebJson, "[2,"), RejectedAt(1, "cut short"));
  EXPECT_THAT(Parsed(std::string(kLoadFetch) + "1740989100: 2.00").rejections, RejectedAt(6, "should be like"));
  EXPECT_THAT(Parsed(std::string(kLoadCsv) + "2025-03-03T09:05:00+01:00,high\n").rejections, RejectedAt(5, "a number"));
  EXPECT_THAT(Parsed("<rrd>\n<step>0</step><lastupdate>9</lastupdate></rrd>").rejections, RejectedAt(1, "<step>"));
}

TEST(Ganglia, ABinaryDatabaseIsRefusedWithTheCommandThatExportsIt) {
  try {
    const Parsed parsed(std::string("RRD") + '\0' + "0003", {.path = "n1/load_one.rrd"});
    FAIL() << "it was read as " << parsed.format;
  } catch (const Error& error) {
    EXPECT_THAT(error.hint(), HasSubstr("rrdtool dump 'n1/load_one.rrd'"));
  }
}

TEST(Ganglia, ACsvMayHaveBeenThroughPandas) {
  const Parsed parsed(
      ", Timestamp , n1 load_one\n0,1740988800,#VALUE!\n1,1740988860,1\n2,1740988920,n/a\n3,1740988980,2\n");
  EXPECT_THAT(SeriesAsText(parsed), ElementsAre("n1 load_one from 0 by 60: 1 nan 2"));
  EXPECT_THAT(parsed.rejections, RejectedAt(2, "a number"));
}

TEST(Ganglia, ThousandsAreNotTakenForDecimals) {
  const Parsed::How how{.path = "n1/mem_free.csv"};
  EXPECT_THAT(Parsed("Timestamp,sum\n1740988860,900\n1740988920,\"1,250\"\n", how).rejections,
              RejectedAt(3, "thousands"));
  EXPECT_THAT(Parsed("Timestamp;sum\n1740988860;0,5\n1740988920;1.250\n", how).rejections, RejectedAt(3, "thousands"));
  for (const std::string_view text : {"Timestamp,sum\n1740988860,\"0,5\"\n1740988920,\"1,250\"\n",
                                      "Timestamp;sum\n1740988860;0.5\n1740988920;1.250\n"}) {
    EXPECT_THAT(SeriesAsText(Parsed(text, how)), ElementsAre("n1 mem_free from 0 by 60: 0.5 1.25"));
  }
}

TEST(Ganglia, AnAmbiguousDateNamesTheOptionThatSettlesIt) {
  EXPECT_THAT(Parsed("Timestamp,n1 load_one\n03/04/2025 08:00,1\n").rejections, RejectedAt(2, "--date-order"));
}

TEST(Ganglia, AnXportsStartMayBeWhereItsFirstRowBegins) {
  for (const int start : {0, 60}) {
    const Parsed parsed(
        fmt::format("<xport><meta><start>{}</start><end>{}</end><step>60</step><legend><entry>n1 "
                    "load_one</entry></legend></meta><data><row><v>1</v></row><row><v>2</v></row>"
                    "</data></xport>",
                    kMarch3At8 + start, kMarch3At8 + 120));
    EXPECT_THAT(SeriesAsText(parsed), ElementsAre("n1 load_one from 0 by 60: 1 2")) << start;
  }
}

TEST(Ganglia, TheOrderOfRowsTellsTheHourThatClocksRepeat) {
  std::string csv = "Timestamp,n1 load_one\n";
  for (const char* time : {"01:40", "02:00", "02:20", "02:40", "02:00", "02:20", "02:40", "03:00"}) {
    csv += fmt::format("2025-10-26 {},1\n", time);
  }
  const Parsed parsed(csv, {.options = {.zone = Zone("Europe/Oslo")}});
  ASSERT_EQ(parsed.series.size(), 1);
  EXPECT_EQ(parsed.series[0].samples.size(), 8);
}

}  // namespace
}  // namespace effarchive::testing
