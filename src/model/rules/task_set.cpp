#include "model/rules/task_set.h"

#include <fmt/format.h>

#include "base/strings.h"

namespace effarchive {

std::optional<TaskSet> TaskSet::Parse(std::string_view list) {
  TaskSet set;
  for (std::string_view item : SplitList(TakeUntil(list, '%'))) {
    const Number first = TakeDigits(item);
    const Number last = Consume(item, "-") ? TakeDigits(item) : first;
    const Number stride = Consume(item, ":") ? TakeDigits(item) : 1;
    const bool ascends = first && last >= first && (set.spans_.empty() || first > set.spans_.back().last);
    if (!item.empty() || !ascends || last > kMaxIndex || stride < 1) return std::nullopt;
    if (stride == 1) {
      set.spans_.push_back({*first, *last});
      continue;
    }
    for (std::int64_t index = *first; index <= *last; index += *stride) set.spans_.push_back({index, index});
  }
  return set;
}

bool TaskSet::PassesLimit(std::string_view list) {
  for (list = TakeUntil(list, '%'); !list.empty();) {
    if (!IsDigit(list.front())) {
      list.remove_prefix(1);
    } else if (const Number index = TakeDigits(list); !index || index > kMaxIndex) {
      return true;
    }
  }
  return false;
}

void TaskSet::Add(std::int64_t index) {
  if (!spans_.empty() && spans_.back().last + 1 == index) {
    spans_.back().last = index;
  } else {
    spans_.push_back({index, index});
  }
}

void TaskSet::Remove(const std::vector<std::int64_t>& indexes) {
  std::vector<Span> gaps;
  gaps.reserve(indexes.size());
  for (const std::int64_t index : indexes) gaps.push_back({index, index});
  Remove(gaps);
}

void TaskSet::Remove(const TaskSet& other) {
  if (!spans_.empty() && !other.spans_.empty() && other.first() <= last() && first() <= other.last()) {
    Remove(other.spans_);
  }
}

void TaskSet::Remove(const std::vector<Span>& gaps) {
  std::vector<Span> left;
  auto gap = gaps.begin();
  for (Span span : spans_) {
    for (; gap != gaps.end() && gap->first <= span.last; ++gap) {
      if (gap->first > span.first) left.push_back({span.first, gap->first - 1});
      span.first = std::max(span.first, gap->last + 1);
      if (gap->last > span.last) break;  // It reaches into the next span too.
    }
    if (span.first <= span.last) left.push_back(span);
  }
  spans_ = std::move(left);
}

std::int64_t TaskSet::size() const {
  std::int64_t count = 0;
  for (const Span span : spans_) count += span.last - span.first + 1;
  return count;
}

std::string TaskSet::ToString() const {
  std::string list;
  for (const Span span : spans_) {
    list += fmt::format("{}{}", list.empty() ? "" : ",", span.first);
    if (span.last > span.first) list += fmt::format("-{}", span.last);
  }
  return list;
}

}  // namespace effarchive
