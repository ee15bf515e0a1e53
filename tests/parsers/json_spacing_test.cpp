// JSON means the same however it is spaced.
#include <rapidcheck/gtest.h>

#include "parsers/expectations.h"

namespace effarchive::testing {
namespace {

// Puts random blanks around the punctuation of compact JSON.
std::string Respaced(std::string_view compact) {
  const std::vector<std::string> blanks{"", "", " ", "\n", "\t", "\r\n", "\n    ", "\n\n  "};
  std::string spaced;
  bool is_in_string = false, is_escaped = false;
  for (const char c : compact) {
    const bool is_punctuation = !is_in_string && effarchive::Contains("{}[],:", {&c, 1});
    if (is_punctuation) spaced += *rc::gen::elementOf(blanks);
    spaced += c;
    if (is_punctuation) spaced += *rc::gen::elementOf(blanks);
    if (c == '"' && !is_escaped) is_in_string = !is_in_string;
    is_escaped = c == '\\' && !is_escaped;
  }
  return spaced;
}

RC_GTEST_PROP(JsonSpacing, ChangesNoJob, ()) {
  const std::string compact = *rc::gen::element<std::string>(
      R"({"pbs_version":"23","Jobs":{"7.head":{"Job_Name":"a \"}, {","Job_Owner":"u@h","empty":{},"list":[1,{"a":[]}],)"
      R"("resources_used":{"cput":"03:00:00","deep":{"walltime":9},"walltime":"01:00:00"},"job_state":"F",)"
      R"("Variable_List":{"queue":"secret"},"Resource_List":{"ncpus":4},"Exit_status":0},)"
      R"("8.head":{"job_state":"Q","Resource_List":{"ncpus":4}}}})",
      R"({"meta":{},"jobs":[{"job_id":7,"allocation_nodes":1,"state":{"current":["FAILED"]},"time":{"elapsed":9},)"
      R"("tres":{"allocated":[{"type":"cpu","count":4}]},"steps":[{"step":{"id":0}}]}],"errors":[]})",
      R"([{"job_id":7,"allocation_nodes":1,"state":{"current":"FAILED"},"time":{"elapsed":9},)"
      R"("tres":{"allocated":[{"type":"cpu","count":4}]},"steps":[{"step":{"id":0}}]}])");
  const Parsed expected(compact);
  RC_ASSERT(expected.records.size() == 2U && expected.records[0].cpus == 4 && !expected.records[0].partition);
  const Parsed spaced(Respaced(compact), {.chunk_size = *rc::gen::inRange<std::size_t>(1, 2000)});
  RC_ASSERT(spaced.rejections.empty());
  RC_ASSERT(spaced.records == expected.records);
}

RC_GTEST_PROP(JsonSpacing, ChangesNoSeries, ()) {
  const std::string compact = *rc::gen::element<std::string>(
      R"({"about":"RRDtool","meta":{"start":1740988860,"end":1740988920,"step":60,"legend":["n1 load_one"]},)"
      R"("data":[[1.5],[2]]})",
      R"({"about":"RRDtool","data":[[1.5],[2]],)"
      R"("meta":{"legend":["n1 load_one"],"end":1740988920,"start":1740988800,"step":60}})",
      R"([{"host_name":"n1","metric_name":"load_one","datapoints":[[1.5,1740988860],[2,1740988920]]}])");
  const Parsed spaced(Respaced(compact));
  RC_ASSERT(spaced.rejections.empty() && spaced.series.size() == 1U);
  RC_ASSERT(spaced.series[0].start == kMarch3At8);
  RC_ASSERT(spaced.series[0].samples.size() == 2U && spaced.series[0].samples[1] == 2);
}

}  // namespace
}  // namespace effarchive::testing
