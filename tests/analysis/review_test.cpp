#include "analysis/review/review.h"

#include <gmock/gmock.h>

#include "analysis/review/context.h"
#include "analysis/sample_site.h"

namespace effarchive {
namespace {

ReviewRequest November(std::optional<std::string> pseudonym_key) {
  ReviewRequest request{.pseudonym_key = std::move(pseudonym_key)};
  request.filter.window = {1'761'955'200, 1'764'547'200};
  return request;
}

Cell UserAsShown(std::optional<std::string> pseudonym_key) {
  Job job;
  TextPool texts;
  job.user = texts.Intern("u014");
  const ReviewRequest request = November(std::move(pseudonym_key));
  return Review(testing::SampleSite(), request, /*per_account=*/false).source.cells().Read(FindJobColumn("user"), job);
}

// Reviews are compared across releases. The value is that of Python's hashlib.blake2b.
TEST(Pseudonyms, AreKeyedBlake2b) {
  EXPECT_EQ(UserAsShown(std::nullopt), Cell("u014"));
  EXPECT_EQ(UserAsShown("secret"), Cell("user-f81cf623d7"));
  EXPECT_NE(UserAsShown(""), UserAsShown("secret"));
}

TEST(Pseudonyms, StandForEveryColumnThatHoldsALoginOrAJobsName) {
  JobList list;
  CollectJobs(testing::SampleSite().source, Filter(), FieldSet::All(), list);
  for (const JobColumn& column : JobColumns()) {
    const auto names_someone = [&](const Job& job) {
      const std::string text(TextOf(column.read(job)));
      return (job.user && text.find(job.user.view()) != std::string::npos) ||
             (job.name.view().size() > 11 && text == job.name.view());
    };
    EXPECT_TRUE(column.heading.privacy != Privacy::kPublic || std::ranges::none_of(list.jobs, names_someone))
        << column.heading.name;
  }
}

TEST(Headlines, SpeakOfOneUserInTheSingular) {
  ReviewRequest request = November(std::nullopt);
  request.filter.RequireAnyOf(&Job::user, {"u014"});
  const Blocks summary = ReviewOfSite(testing::SampleSite(), request).sections.front().blocks;
  const auto headlines = std::ranges::find_if(summary, [](const Block& one) { return std::get_if<Facts>(&one); });
  EXPECT_THAT(std::get<Facts>(*headlines).facts.front().remark, ::testing::EndsWith(" jobs of 1 user"));
}

}  // namespace
}  // namespace effarchive
