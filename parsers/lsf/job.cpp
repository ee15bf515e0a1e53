#include "parsers/lsf/job.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace effarchive {
namespace {

struct LsfExitReason {
  std::string_view name;
  Number number;
  State state;
};

// An exit status tells none of these: a kill for memory and one by bkill can both give 1.
constexpr auto kLsfExitReasons = std::to_array<LsfExitReason>({
    {"PREEMPT", 1, State::kPreempted},
    {"RUNLIMIT", 5, State::kTimeout},
    {"DEADLINE", 6, State::kTimeout},
    {"FORCE_OWNER", 8, State::kCancelled},
    {"FORCE_ADMIN", 9, State::kCancelled},
    {"REQUEUE_OWNER", 10, State::kRequeued},
    {"REQUEUE_ADMIN", 11, State::kRequeued},
    {"CPULIMIT", 12, State::kTimeout},
    {"OWNER", 14, State::kCancelled},
    {"ADMIN", 15, State::kCancelled},
    {"MEMLIMIT", 16, State::kOutOfMemory},
    {"ZOMBIE", 19, State::kNodeFail},
    {"SWAP", 20, State::kOutOfMemory},
    {"BUCKET_KILL", 23, State::kCancelled},
});

template <class Key>
State StateOfLsfExitBy(Key LsfExitReason::*key, Key value) {
  const auto* reason = std::ranges::find(kLsfExitReasons, value, key);
  return reason == kLsfExitReasons.end() ? State::kFailed : reason->state;
}

}  // namespace

State StateOfLsfExit(Number reason) { return StateOfLsfExitBy(&LsfExitReason::number, reason); }
State StateOfLsfExit(std::string_view reason) { return StateOfLsfExitBy(&LsfExitReason::name, reason); }

void LsfHosts::Add(std::string_view host) {
  std::string_view name = host;
  const Number count = TakeDigits(name);
  const bool is_counted = count && Consume(name, "*");
  if (!is_counted) name = host;
  slots_ = SumKnown(slots_, is_counted ? count : 1);
  name = name.substr(0, name.find('@'));  // A host of another cluster.
  if (names_.empty() || names_.back() != name) names_.push_back(name);
}

void LsfHosts::MoveTo(Record& record, TextPool& texts) {
  if (names_.empty()) return;
  // The first stays first, since the script ran there.
  std::sort(names_.begin() + 1, names_.end());
  list_ = names_.front();
  record.nodes = 1;
  for (std::size_t i = 1; i < names_.size(); ++i) {
    if (names_[i] == names_[i - 1] || names_[i] == names_.front()) continue;
    list_.append(",").append(names_[i]);
    record.nodes = record.nodes + 1;
  }
  record.node_list = texts.Intern(list_);
  record.cpus = std::exchange(slots_, Number());
  names_.clear();
}

}  // namespace effarchive
