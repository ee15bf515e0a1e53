#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "parsers/parse.h"

namespace effarchive {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::Parsed;

constexpr std::int64_t kFirstScrape = 1'700'000'060;

struct Scraped {
  std::string labels;               // As in a dump, without the braces.
  std::vector<std::string> values;  // One a minute. An empty one was missed.
};

std::string AsDump(const std::vector<Scraped>& all) {
  std::string text;
  for (const auto& [labels, values] : all) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!values[i].empty())
        text += fmt::format("{{{}}} {} {}\n", labels, values[i],
                            (kFirstScrape + 60 * i) * 1000 + (Contains(labels, "cpu") ? 0 : i % 3 * 40));
    }
  }
  return text;
}

std::string AsAnswer(const std::vector<Scraped>& all) {
  std::string results;
  for (const auto& [labels, values] : all) {
    std::string metric, points;
    for (std::string_view label : SplitList(labels)) {
      const std::string_view name = TakeUntil(label, '=');
      metric += fmt::format("{}\"{}\":{}", metric.empty() ? "" : ",", name, label);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!values[i].empty())
        points += fmt::format("{}[{}.1,\"{}\"]", points.empty() ? "" : ",", kFirstScrape + 60 * i, values[i]);
    }
    results += fmt::format(R"({}{{"metric":{{{}}},"values":[{}]}})", results.empty() ? "" : ",", metric, points);
  }
  return R"({"status":"success","data":{"resultType":"matrix","result":[)" + results + "]}}";
}

std::vector<std::string> SamplesIn(const Parsed& parsed) {
  std::vector<std::string> lines;
  for (const Series& series : parsed.series) {
    std::string& line = lines.emplace_back(series.host + " " + series.metric);
    for (const double sample : series.samples) line += std::isnan(sample) ? " -" : fmt::format(" {:.4g}", sample);
  }
  return lines;
}

// Both forms must give the same.
std::vector<std::string> Samples(const std::vector<Scraped>& all) {
  const Parsed dump(AsDump(all));
  EXPECT_THAT(dump.rejections, IsEmpty());
  EXPECT_EQ(SamplesIn(dump), SamplesIn(Parsed(AsAnswer(all))));
  return SamplesIn(dump);
}

Scraped CpuSeconds(int cpu, const std::string& mode, std::vector<std::string> values) {
  return {fmt::format(R"(__name__="node_cpu_seconds_total", cpu="{}", instance="n1:9100", mode="{}")", cpu, mode),
          std::move(values)};
}

TEST(Prometheus, AGaugeKeepsItsGapsAndLosesItsPort) {
  EXPECT_THAT(
      Samples({{R"(__name__="node_load1", instance="N1.example.org:9100")", {"1", "2", "", "", "5", "NaN", "7"}},
               {R"(__name__="node_memory_MemTotal_bytes", instance="[fd00::1]:9100", note="a\"} b")",
                {"2048", "2.048e+03"}},
               {R"(__name__="up", instance="n1:9100")", {"1", "1"}}}),
      ElementsAre("n1.example.org load_one 1 2 - - 5 - 7", "fd00::1 mem_total 2 2"));
}

TEST(Prometheus, ALongerScrapeIntervalIsNoGap) {
  EXPECT_THAT(Samples({{R"(__name__="node_load1", instance="n1")", {"1", "1", "1", "1", "", "2", "", "3"}}}),
              ElementsAre("n1 load_one 1 1 1 1 2 2 3 3"));
}

TEST(Prometheus, ALoneSampleDoesNotFillTheOutagesAroundIt) {
  std::vector<std::string> values(27);
  for (const int minute : {0, 1, 2, 3, 13, 23, 24, 25, 26}) values.at(minute) = "1";
  EXPECT_THAT(Samples({{R"(__name__="node_load1", instance="n1")", values}}),
              ElementsAre("n1 load_one 1 1 1 1 - - - - - - - - - 1 - - - - - - - - - 1 1 1 1"));
}

TEST(Prometheus, ANodeWhoseLabelsChangeKeepsBothPeriodsAndSpoilsNoOther) {
  const auto relabelled = [](const std::string& job, std::vector<std::string> values) {
    return Scraped{R"(__name__="node_cpu_seconds_total", cpu="0", instance="n2", mode="idle", job=")" + job + '"',
                   std::move(values)};
  };
  EXPECT_THAT(Samples({CpuSeconds(0, "idle", {"0", "60"}), relabelled("a", {"", "", "", "", "30", "45"}),
                       relabelled("b", {"0", "30"}), CpuSeconds(1, "idle", {"0", "0"})}),
              ElementsAre("n1 cpu_idle - 50", "n1 cpu_num 2", "n2 cpu_idle - 50 - - - 25", "n2 cpu_num 1"));
}

TEST(Prometheus, CountersGiveTheIdleShareOfAllCpusAndARestartIsUnknown) {
  EXPECT_THAT(Samples({CpuSeconds(0, "idle", {"100", "160", "190", "5", "65"}),
                       CpuSeconds(1, "idle", {"100", "100", "130", "5", "65"})}),
              ElementsAre("n1 cpu_idle - 50 50 - 100", "n1 cpu_num 2"));
}

TEST(Prometheus, ASampleThatAQueryRepeatsIsNotTakenForABusyCpu) {
  EXPECT_THAT(Samples({CpuSeconds(0, "idle", {"0", "0", "60"}), CpuSeconds(0, "iowait", {"0", "0", "30"}),
                       CpuSeconds(0, "system", {"0", "0", "0"}), CpuSeconds(0, "user", {"0", "0", "30"})}),
              ElementsAre("n1 cpu_idle - - 75", "n1 cpu_num 1"));
}

TEST(Prometheus, RatesThatAQueryHasJoinedCountOnlyWithAllTheirModes) {
  const Scraped idle{R"(instance="n1", mode="idle")", {"6", "2"}}, user{R"(instance="n1", mode="user")", {"2", "6"}},
      system{R"(instance="n1", mode="system")", {"0", "0"}};
  EXPECT_THAT(SamplesIn(Parsed(AsAnswer({idle, system, user}))), ElementsAre("n1 cpu_idle 75 25"));
  EXPECT_THAT(Parsed(AsAnswer({idle})).warnings, ElementsAre(HasSubstr("all its modes")));
}

TEST(Prometheus, ASumOfCountersIsNotTakenForARate) {
  std::vector<std::string> rising(20);
  for (std::size_t minute = 0; minute < rising.size(); ++minute) rising[minute] = fmt::to_string(90'000 + 60 * minute);
  EXPECT_THROW(Parsed(AsAnswer({{R"(instance="n1", mode="idle")", rising}})), Error);
}

TEST(Prometheus, AGpuIsNamedByItsLabelsAndNoSliceSpeaksForIt) {
  const Scraped slice{R"(GPU_I_ID="3", Hostname="g1", __name__="DCGM_FI_DEV_FB_USED", gpu="0")", {"1", "1"}};
  EXPECT_THAT(Samples({slice,
                       {R"(Hostname="g1", __name__="DCGM_FI_DEV_GPU_UTIL", gpu="1", instance="10.0.0.1:9400")",
                        {"80", "2147483632", "0"}}}),
              ElementsAre("g1 gpu1_util 80 - 0"));
  EXPECT_THAT(Parsed(AsDump({slice})).warnings, ::testing::Contains(HasSubstr("MIG")));
}

TEST(Prometheus, WherePiecesEndChangesNothing) {
  std::vector<std::string> rising(7000);
  for (std::size_t minute = 0; minute < rising.size(); ++minute) rising[minute] = fmt::to_string(15 * minute);
  const std::vector<Scraped> all{CpuSeconds(0, "idle", rising),
                                 CpuSeconds(1, "idle", rising),
                                 {R"(__name__="node_load1", instance="n1")", rising}};
  for (const std::string& text : {AsDump(all), AsAnswer(all)}) {
    const Parsed whole(text, {.chunk_size = 1 << 24}), cut(text, {.chunk_size = 70'001});
    EXPECT_EQ(SamplesIn(cut), SamplesIn(whole));
    EXPECT_THAT(cut.rejections, IsEmpty());
    ASSERT_EQ(whole.series.size(), 3);
    EXPECT_EQ(whole.series[1].samples[1000], 25);
  }
}

TEST(Prometheus, WhatIsNoRangeOfSamplesIsNamed) {
  const std::string answer = AsAnswer({{R"(__name__="node_load1", instance="n1")", {"1", "2"}}});
  EXPECT_THAT(Parsed(answer.substr(0, answer.size() - 9)).rejections,
              ElementsAre(Parsed::Rejection{1, "the answer is cut short"}));
  EXPECT_THROW(Parsed(R"({"status":"error","errorType":"bad_data","error":"too many points"})"), Error);
  EXPECT_THROW(Parsed(R"({"status":"success","data":{"resultType":"vector","result":[]}})"), Error);
  EXPECT_THAT(Parsed(AsAnswer({{R"(instance="n1")", {"1", "2"}}})).warnings,
              ::testing::Contains(HasSubstr("--metric")));
}

}  // namespace
}  // namespace effarchive
