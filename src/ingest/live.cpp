#include "ingest/live.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <map>
#include <span>

#include "base/error.h"
#include "base/strings.h"
#include "parsers/slurm/sacct/fields.h"
#include "parsers/text/cells.h"
#include "system/child.h"

namespace effarchive {
namespace {

using Words = std::vector<std::string>;
using End = ChildOutcome::End;

std::string WithCommas(const auto& items) { return fmt::to_string(fmt::join(items, ",")); }

// A command line has room for only so many.
std::vector<Words> InBatches(std::span<const std::string> ids) {
  constexpr std::size_t kAtOnce = 2000;
  std::vector<Words> batches;
  for (; !ids.empty(); ids = ids.subspan(batches.back().size()))
    batches.emplace_back(ids.begin(), ids.begin() + static_cast<std::ptrdiff_t>(std::min(kAtOnce, ids.size())));
  return batches;
}

class Asker {
 public:
  Asker(const LiveQuestion& question, std::filesystem::path folder, std::function<void(const std::string&)> warn)
      : question_(question), folder_(std::move(folder)), warn_(std::move(warn)) {}

  bool AskSlurm() {
    const std::optional<std::string> fields = FieldsOfSacct();
    if (!fields) return false;
    Words call{"sacct", "--duplicates", "--parsable2", "--noconvert", "--format", *fields};
    if (!question_.clusters.empty()) call.insert(call.end(), {"--clusters", WithCommas(question_.clusters)});
    const auto ask = [&](const Words& selection) {
      Words whole = call;
      whole.insert(whole.end(), selection.begin(), selection.end());
      Require(Call(whole), "sacct");
      KeepAnswer();
      AskAboutRunning();
    };
    for (const Words& ids : InBatches(question_.ids)) ask({"--jobs", WithCommas(ids)});
    if (question_.ids.empty()) {
      ask({"--user", WithCommas(question_.users), "--starttime", SinceNow(question_.since), "--endtime",
           SinceNow(question_.until)});
    }
    return true;
  }

  // Its full listing cannot be narrowed to a user. Torque's -x gives XML, which is read too.
  bool AskPbs() {
    for (const Words& ids : question_.ids.empty() ? std::vector<Words>(1) : InBatches(question_.ids)) {
      Words call{"qstat", "-f", "-x", "-t"};
      call.insert(call.end(), ids.begin(), ids.end());
      const ChildOutcome outcome = Call(call);
      if (outcome.end == End::kMissing) return false;
      // It fails if it has forgotten any of the ids, and still lists the others.
      if (outcome.end != End::kFailed || !Contains(outcome.complaints, "Unknown Job Id")) Require(outcome, "qstat");
      KeepAnswer();
    }
    return true;
  }

  Words TakeAnswers() { return std::move(answers_); }

 private:
  ChildOutcome Call(const Words& words) {
    latest_ = folder_ / (++calls_[words.front()] > 1 ? fmt::format("{}-{}", words.front(), calls_[words.front()])
                                                     : words.front());
    return RunChild({words, {"SLURM_TIME_FORMAT=%s", "SLURM_BITSTR_LEN=0"}, latest_, deadline_});
  }

  void Require(const ChildOutcome& outcome, std::string_view program) const {
    if (outcome.end == End::kTooSlow) {
      throw Error(fmt::format("{} did not answer within {} seconds", program, question_.time_limit.count()),
                  "ask for fewer jobs, or give it longer with --wait");
    }
    if (outcome.end != End::kSucceeded)
      throw Error(fmt::format("{} failed: {}", program,
                              outcome.complaints.empty() ? "it gave no reason" : Trim(outcome.complaints)));
  }

  void KeepAnswer() {
    if (std::filesystem::file_size(latest_) > 0) answers_.push_back(latest_);
  }

  // Relative to now, since sacct reads a stamp in a zone that may not be the archive's.
  static std::string SinceNow(Number moment) {
    const Number ago = std::time(nullptr) - moment;
    return ago > 0 ? fmt::format("now-{}", *ago) : "now";
  }

  // Those of the recommended export that it lists as its own. Nothing if there is no sacct.
  std::optional<std::string> FieldsOfSacct() {
    const ChildOutcome outcome = Call({"sacct", "--helpformat"});
    if (outcome.end == End::kMissing) return std::nullopt;
    if (outcome.end == End::kTooSlow) Require(outcome, "sacct");
    calls_.clear();
    Words known;
    std::ifstream listing(latest_);
    for (std::string word; listing >> word;) known.push_back(Lowercase(word));
    const auto is_unknown = [&](std::string_view field) { return std::ranges::count(known, Lowercase(field)) == 0; };
    std::vector<std::string_view> fields = SplitList(sacct::RecommendedFields());
    if (is_unknown("JobID")) return WithCommas(fields);
    if (is_unknown("ElapsedRaw")) std::ranges::replace(fields, "ElapsedRaw", std::string_view("Elapsed"));
    std::erase_if(fields, is_unknown);
    return WithCommas(fields);
  }

  // Accounting has a step's usage only once it has ended. Slurm gives sstat's to the job's owner alone.
  void AskAboutRunning() {
    std::ifstream answer(latest_);
    std::string header, line;
    std::getline(answer, header);
    Cells names, cells;
    SplitCells(header, "|", names);
    const auto cell = [&](std::string_view name) {
      const std::size_t column = std::ranges::find(names, name) - names.begin();
      return column < std::min(names.size(), cells.size()) ? cells[column] : "";
    };
    Words running;
    for (const std::string login = OwnLogin(); std::getline(answer, line);) {
      SplitCells(line, "|", cells);
      const std::string_view id = cell(cell("JobIDRaw").empty() ? "JobID" : "JobIDRaw");
      if (cell("State") == "RUNNING" && ParseInteger(id) && (getuid() == 0 || cell("User") == login))
        running.emplace_back(id);
    }
    for (const Words& ids : InBatches(running)) {
      const ChildOutcome outcome =
          Call({"sstat", "--allsteps", "--parsable2", "--noconvert", "--jobs", WithCommas(ids)});
      if (outcome.end == End::kSucceeded) {
        KeepAnswer();
      } else {
        warn_(fmt::format("the use of running jobs is not known, since sstat {}",
                          outcome.end == End::kTooSlow ? "is too slow" : "failed"));
      }
    }
  }

  const LiveQuestion& question_;
  std::filesystem::path folder_, latest_;
  std::function<void(const std::string&)> warn_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + question_.time_limit;
  std::map<std::string, int> calls_;
  Words answers_;
};

}  // namespace

std::string OwnLogin() {
  const passwd* entry = getpwuid(getuid());  // NOLINT(concurrency-mt-unsafe): no other thread asks.
  return entry ? entry->pw_name : std::to_string(getuid());
}

std::optional<Words> AskScheduler(const LiveQuestion& question, const std::filesystem::path& folder,
                                  const std::function<void(const std::string&)>& warn) {
  Asker asker(question, folder, warn);
  return asker.AskSlurm() || asker.AskPbs() ? std::optional(asker.TakeAnswers()) : std::nullopt;
}

}  // namespace effarchive
