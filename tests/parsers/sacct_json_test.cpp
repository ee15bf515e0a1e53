#include <fmt/format.h>

#include "parsers/expectations.h"
#include "parsers/slurm/task_mask.h"

namespace effarchive::testing {
namespace {

// Slurm 22.05. Its name holds what could mislead a search for the job's end.
constexpr std::string_view kOldJsonJob = R"({
  "job_id": 124, "name": "a \"}]\\", "user": "u0001", "allocation_nodes": 1, "nodes": "n1", "cluster": "alder",
  "array": {"job_id": 120, "task": null, "task_id": 0}, "het": {"job_id": 0, "job_offset": null},
  "state": {"current": "FAILED"}, "exit_code": {"status": "SUCCESS", "return_code": 0},
  "time": {"elapsed": 60, "submission": 1740988000, "start": 1740988800, "end": 1740988860, "limit": 5.0,
           "total": {"seconds": 0, "microseconds": 0}},
  "tres": {"allocated": [{"type": "cpu", "name": null, "count": 4}, {"type": "mem", "name": null, "count": 3000},
                         {"type": "energy", "name": null, "count": -2}, {"type": "gres", "name": "gpu", "count": 2},
                         {"type": "gres", "name": "gpu:a100", "count": 2}]},
  "steps": [{"step": {"id": 0, "name": "solve"}, "state": "FAILED", "tasks": {"count": 4},
             "time": {"start": 1740988801, "total": {"seconds": 6, "microseconds": 1394025}},
             "tres": {"requested": {"total": [{"type": "mem", "count": 549072896}, {"type": "cpu", "count": 6280},
                                              {"type": "fs", "name": "disk", "count": 77}]},
                      "consumed": {"total": [{"type": "fs", "name": "disk", "count": 4}]}}}]
})";

// Slurm 24.05.
constexpr std::string_view kNewJsonJob = R"({
  "job_id": 125, "allocation_nodes": 1, "nodes": "n1",
  "array": {"job_id": 0, "task": "", "task_id": {"set": false, "infinite": false, "number": 0}},
  "het": {"job_id": 123, "job_offset": {"set": true, "infinite": false, "number": 2}},
  "state": {"current": ["FAILED"]},
  "exit_code": {"status": ["ERROR"], "return_code": {"set": true, "infinite": false, "number": 7}},
  "time": {"elapsed": 60, "start": 1740988800, "limit": {"set": true, "infinite": true, "number": 9}},
  "steps": [{"step": {"id": "125.batch"}, "state": ["CANCELLED"],
             "exit_code": {"status": ["SIGNALED"], "signal": {"id": {"set": true, "infinite": false, "number": 15}}},
             "time": {"start": {"set": true, "infinite": false, "number": 1740988801}}},
            {"step": {"id": {"job_id": 125, "step_id": "extern"}}, "state": "COMPLETED"}]
})";

std::string JsonDocument(std::string_view jobs, std::string_view errors = "") {
  return fmt::format(
      "{{\"meta\": {{\"command\": [{{}}], \"storage\": \"slurmdbd\"}}, \"jobs\": [{}],\n\"errors\": [{}]}}\n", jobs,
      errors);
}

std::string TwoJsonJobs() { return fmt::format("{},\n{}", kOldJsonJob, kNewJsonJob); }

TEST(SacctJson, ReadsPlainNumbers) {
  const Parsed parsed(JsonDocument(kOldJsonJob));
  ASSERT_EQ(parsed.records.size(), 2);
  const Record& job = parsed.records[0];
  EXPECT_EQ(job.id.ToString(), "120_0");
  EXPECT_EQ(job.raw_id, 124);
  EXPECT_EQ(job.name.view(), "a \"}]\\");
  EXPECT_EQ(job.time_limit_s, 300);
  EXPECT_EQ(job.mem_alloc_bytes, 3000 * kMiB);
  EXPECT_EQ(job.gpus, 2);
  EXPECT_EQ(job.cpu_ms, Number());
  EXPECT_EQ(job.exit_code, Number()) << "these versions print 0 for every status";
  const Record& step = parsed.records[1];
  EXPECT_EQ(step.step.view(), "0");
  EXPECT_EQ(step.cpu_ms, 7394);
  EXPECT_EQ(step.sum_cpu_ms, 6280);
  EXPECT_EQ(step.sum_rss_bytes, 549072896);
  EXPECT_EQ(step.sum_read_bytes, 77);
  EXPECT_EQ(step.sum_write_bytes, 4);
}

TEST(SacctJson, ReadsWrappedNumbers) {
  const Parsed parsed(JsonDocument(kNewJsonJob));
  ASSERT_EQ(parsed.records.size(), 3);
  EXPECT_EQ(parsed.records[0].id.ToString(), "123+2");
  EXPECT_EQ(parsed.records[0].exit_code, 7);
  EXPECT_EQ(parsed.records[0].time_limit_s, Number());
  EXPECT_EQ(parsed.records[1].step.view(), "batch");
  EXPECT_EQ(parsed.records[1].exit_signal, 15);
  EXPECT_EQ(parsed.records[1].start, kMarch3At8 + 1);
  EXPECT_EQ(parsed.records[2].step.view(), "extern");
}

TEST(SacctJson, TheJobsMayStandInAListOneByOneOrInSeveralDocuments) {
  const Parsed usual(JsonDocument(TwoJsonJobs()));
  for (const std::string& text : {fmt::format("[{}]", TwoJsonJobs()), fmt::format("{}\n{}\n", kOldJsonJob, kNewJsonJob),
                                  "$ sacct --json [\n" + JsonDocument(kOldJsonJob) + JsonDocument(kNewJsonJob)}) {
    EXPECT_EQ(Parsed(text).records, usual.records);
    ExpectSameInChunksOfAnySize(text);
  }
}

TEST(SacctJson, AnEmptyListIsNoFaultButAnErrorIsTold) {
  EXPECT_THAT(Parsed(JsonDocument("")).warnings, ::testing::IsEmpty());
  EXPECT_THAT(Parsed(JsonDocument("", R"({"error": "refused"})")).warnings, ::testing::SizeIs(1));
}

TEST(SacctJson, EveryCutIsNoticed) {
  const std::string text = JsonDocument(TwoJsonJobs());
  for (std::size_t size = text.find("n1"); size < text.size() - 1; size += 7) {
    EXPECT_THAT(Parsed(text.substr(0, size)).rejections, ::testing::SizeIs(1)) << size;
  }
  const Parsed cut(text.substr(0, text.find("125.batch")));
  EXPECT_EQ(cut.records.size(), 2);
  EXPECT_THAT(cut.rejections, RejectedAt(16, "cut short"));
}

TEST(SacctJson, AMalformedJobCostsOnlyItself) {
  for (const auto& [good, bad] : {std::pair("\"user\":", "\"user\""), std::pair("\"u0001\"", "\"u0001")}) {
    std::string text = JsonDocument(TwoJsonJobs());
    text.replace(text.find(good), std::string_view(good).size(), bad);
    const Parsed parsed(text);
    EXPECT_THAT(parsed.rejections, RejectedAt(1, "not valid JSON"));
    EXPECT_EQ(parsed.records.size(), 3);
  }
}

TEST(SacctJson, BytesThatAreNoUtf8CostNoJob) {
  std::string text = JsonDocument(kOldJsonJob);
  text.replace(text.find("u0001"), 1, "\xe4");
  EXPECT_EQ(Parsed(text).records.at(0).user.view(), "?0001");
}

TEST(SacctJson, UnmatchedBracketsRefuseTheFile) {
  std::string text = JsonDocument(TwoJsonJobs());
  text.erase(text.find("[\"ERROR\"]"), 1);
  EXPECT_THAT([&] { Parsed(text, {.chunk_size = 100}); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("line 21:")));
}

TEST(SacctJson, MasksOfWaitingTasks) {
  EXPECT_EQ(TasksOfMask("1FFFFE"), "1-20");
  EXPECT_EQ(TasksOfMask("13e"), "1-5,8");
  EXPECT_EQ(TasksOfMask("555555"), "0-22:2");
  EXPECT_EQ(TasksOfMask("xyz"), std::nullopt);
}

TEST(SacctJson, AJobThatEndedWhileItWaitedHasNoStart) {
  const auto job_on = [](std::string_view hosts) {
    return JsonDocument(
        fmt::format(R"({{"job_id": 1, "allocation_nodes": 1, "nodes": "{}", "state": {{"current": "DEADLINE"}},
        "time": {{"elapsed": 0, "start": 1740988800, "end": 1740988800}}}})",
                    hosts));
  };
  EXPECT_EQ(Parsed(job_on("None assigned")).records.at(0).start, Number());
  EXPECT_EQ(Parsed(job_on("Nonet1")).records.at(0).start, kMarch3At8);
}

}  // namespace
}  // namespace effarchive::testing
