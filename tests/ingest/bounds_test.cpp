// A filter passes over the segments whose least and greatest values rule it out.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "support/generators.h"
#include "support/site.h"

namespace effarchive {
namespace {

constexpr std::int64_t kThreeJobs = 9;  // As a segment's weight.

// Zero stands for unknown.
std::string DumpWithCpus(const std::vector<int>& counts) {
  std::string dump = "JobID|State|AllocCPUS\n";
  for (int id = 0; const int cpus : counts)
    dump += fmt::format("{}|COMPLETED|{}\n", ++id, cpus > 0 ? std::to_string(cpus) : "");
  return dump;
}

Filter Where(const std::string& condition) {
  Filter filter;
  filter.RequireCondition(condition, Zone());
  return filter;
}

RC_GTEST_PROP(Bounds, LoseNoJob, ()) {
  const auto counts = *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 9)));
  const Filter filter = Where(fmt::format("cpus{}{}", *rc::gen::element<std::string>("<", "<=", "=", "!=", ">=", ">"),
                                          *rc::gen::inRange(0, 9)));
  testing::Site site(kThreeJobs);
  const auto expected = std::ranges::count_if(site.Add({DumpWithCpus(counts)}).Jobs(),
                                              [&](const Job& job) { return filter.Passes(job); });

  const Archive archive(site.options(), Access::kRead);
  JobList found;
  CollectJobs(JobSource(archive), filter, {}, found);
  RC_ASSERT(std::ssize(found.jobs) == expected);
}

TEST(Bounds, RuleOutSegmentsUnlessTheFigureMayChange) {
  std::vector<int> counts(30, 1);
  counts[17] = 64;
  testing::Site site(kThreeJobs);
  const Archive archive(site.Add({DumpWithCpus(counts)}).options(), Access::kRead);
  JobSource source(archive);
  EXPECT_EQ(source.SegmentsFor(Where("cpus>8")).size(), 1);
  EXPECT_EQ(source.SegmentsFor(Where("cpus>64")).size(), 0);

  source.Add({.provides = &Job::cpus});
  EXPECT_EQ(source.SegmentsFor(Where("cpus>64")).size(), archive.manifest().segments.size());
}

}  // namespace
}  // namespace effarchive
