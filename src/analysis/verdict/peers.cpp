#include "analysis/verdict/peers.h"

#include <algorithm>

#include "archive/jobs.h"
#include "base/statistics.h"
#include "model/workload.h"

namespace effarchive {
namespace {

// Stands for several values at once, as a text's hash stands for the text.
using PeerKey = std::uint64_t;

PeerKey PeerKeyOf(std::initializer_list<std::uint64_t> parts) {
  return Hash({reinterpret_cast<const char*>(parts.begin()), parts.size() * sizeof(std::uint64_t)});
}

std::uint64_t BitsOf(Number number) { return std::bit_cast<std::uint64_t>(number); }
PeerKey KeyOfArray(const Job& job, std::size_t month) {
  return PeerKeyOf({BitsOf(job.id.number), job.cluster.hash(), job.user.hash(), month});
}
PeerKey KeyOfJob(const Job& job) { return PeerKeyOf({KeyOfArray(job, 0), BitsOf(job.id.index), BitsOf(job.submit)}); }
PeerKey KeyOfLikeRuns(const Job& job) {
  return PeerKeyOf({Hash(WorkloadOf(job.name.view())), job.cluster.hash(), job.user.hash(), BitsOf(job.nodes)});
}

// A node's failure is not the workload's.
bool FailedByItself(State state) { return state >= State::kFailed && state <= State::kOutOfMemory; }

// Of the arrays that begin in the segment. The last may go on in later ones.
std::unordered_map<PeerKey, ArrayNorm> FindArrayNorms(const Archive& archive, const Months& months,
                                                      const Segment& first) {
  std::unordered_map<PeerKey, std::vector<std::int64_t>> elapsed_s;
  const FieldSet fields = Months::kFields | FieldSet(&Job::id, &Job::cluster, &Job::user, &Job::state, &Job::elapsed_s);
  const PlaceSpan span{first.key(), PlaceSpan::OfNumbers(0, first.span.last.number).last};
  for (const Segment* segment : archive.manifest().SegmentsIn(span)) {
    TextPool texts;
    ReadJobs(archive, segment->key(), fields, texts, [&](std::span<Job> jobs) {
      for (const Job& job : jobs) {
        if (job.id.IsArray() && job.state == State::kCompleted && job.elapsed_s) {
          elapsed_s[KeyOfArray(job, months.Of(job))].push_back(*job.elapsed_s);
        }
      }
    });
  }
  std::unordered_map<PeerKey, ArrayNorm> norms;
  for (auto& [array, times] : elapsed_s) {
    std::ranges::sort(times);
    norms[array] = {std::ssize(times), Quantile(times, 0.5)};
  }
  return norms;
}

struct Failure {
  PeerKey job;
  std::size_t month;
};

struct Ending {
  PeerKey workload;
  std::optional<Failure> failure;
};

// Takes jobs' endings in order of id, which is that of submission.
class StreakFinder {
 public:
  void Add(const Ending& ending) {
    if (ending.failure) return open_[ending.workload].push_back(*ending.failure);
    if (const auto streak = open_.find(ending.workload); streak != open_.end()) {
      Close(streak->second);
      open_.erase(streak);
    }
  }

  // By job; a lone failure is left out.
  std::unordered_map<PeerKey, std::int64_t> TakeLengths() {
    for (auto& [workload, streak] : open_) Close(streak);
    return std::move(lengths_);
  }

 private:
  void Close(std::vector<Failure>& streak) {
    std::ranges::sort(streak, {}, &Failure::month);
    for (const Failure& one : streak) {
      const auto length = std::ranges::upper_bound(streak, one.month, {}, &Failure::month) - streak.begin();
      if (length > 1) lengths_[one.job] = length;
    }
  }

  std::unordered_map<PeerKey, std::vector<Failure>> open_;  // Only the workloads whose last job failed.
  std::unordered_map<PeerKey, std::int64_t> lengths_;
};

// The endings of one segment's jobs. A job without a name is of no known workload.
struct Endings {
  std::vector<Ending> in_order;
  std::vector<std::uint64_t> workload_by_name;

  void Add(const Job& job, const Months& months) {
    const bool has_failed = FailedByItself(job.state);
    if (!job.name || !(has_failed || job.state == State::kCompleted)) return;
    if (job.name.ordinal() >= workload_by_name.size()) workload_by_name.resize(2 * job.name.ordinal());
    std::uint64_t& workload = workload_by_name[job.name.ordinal()];
    if (workload == 0) workload = Hash(WorkloadOf(job.name.view()));
    in_order.push_back({PeerKeyOf({workload, job.cluster.hash(), job.user.hash()}),
                        has_failed ? std::optional(Failure{KeyOfJob(job), months.Of(job)}) : std::nullopt});
  }
};

std::unordered_map<PeerKey, std::int64_t> FindStreaks(const JobSource& source, const Months& months) {
  StreakFinder finder;
  source.ScanInOrder({}, Peers::kFields, [&] {
    const auto endings = std::make_shared<Endings>();
    const auto visit = [endings, &months](std::span<const Job* const> jobs) {
      for (const Job* job : jobs) endings->Add(*job, months);
    };
    const auto finish = [endings, &finder] {
      for (const Ending& ending : endings->in_order) finder.Add(ending);
    };
    return JobSource::OrderedVisitor{visit, finish};
  });
  return finder.TakeLengths();
}

}  // namespace

Peers::Peers(const JobSource& source, const Months& months) : source_(source), months_(months) {
  for (const SegmentKey segment : source.archive().manifest().Keys()) arrays_.try_emplace(segment);
}

ArrayNorm Peers::ArrayOf(const Job& job) const {
  if (!job.id.IsArray()) return {};
  const Segment& segment = source_.archive().manifest().FirstSegmentFrom({*job.id.number});
  const auto& norms =
      arrays_.at(segment.key()).Get([&] { return FindArrayNorms(source_.archive(), months_, segment); });
  const auto found = norms.find(KeyOfArray(job, months_.Of(job)));
  return found == norms.end() ? ArrayNorm() : found->second;
}

std::int64_t Peers::FailuresInARow(const Job& job) const {
  if (!FailedByItself(job.state)) return 0;
  tbb::collaborative_call_once(streaks_once_, [&] { streaks_ = FindStreaks(source_, months_); });
  const auto found = streaks_.find(KeyOfJob(job));
  return found == streaks_.end() ? 1 : found->second;
}

// Where they disagree, the fewest count: doubt does not accuse.
Number Peers::IdleNodesOfLikeRuns(const Job& job) const {
  if (!job.name) return {};
  tbb::collaborative_call_once(idle_nodes_once_, [&] {
    std::mutex mutex;
    const auto visit = [&](std::span<const Job* const> jobs) {
      for (const Job* run : jobs) {
        if (!run->idle_nodes || !ShowsWorkOfOneNode(*run)) continue;
        const std::lock_guard lock(mutex);
        Number& fewest = idle_nodes_[{KeyOfLikeRuns(*run), months_.Of(*run)}];
        fewest = MinKnown(fewest, run->idle_nodes);
      }
    };
    source_.Scan({}, kFields | kOneNodeFields | &Job::idle_nodes, [&] { return visit; });
  });
  if (idle_nodes_.empty()) return {};
  const PeerKey key = KeyOfLikeRuns(job);
  const auto after = idle_nodes_.upper_bound({key, months_.Of(job)});
  return after != idle_nodes_.begin() && std::prev(after)->first.first == key ? std::prev(after)->second : Number();
}

}  // namespace effarchive
