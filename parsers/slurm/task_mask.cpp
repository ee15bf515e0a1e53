#include "parsers/slurm/task_mask.h"

#include <fmt/format.h>

#include <vector>

#include "base/strings.h"
#include "model/rules/task_set.h"

namespace effarchive {
namespace {

// Slurm prints a stride only for a long list.
std::string TasksByStride(const std::vector<std::int64_t>& tasks) {
  constexpr std::size_t kLongestPlainList = 10;
  if (tasks.size() <= kLongestPlainList) return {};
  const std::int64_t stride = tasks[1] - tasks[0];
  const auto is_irregular = [&](std::int64_t task, std::int64_t next) { return next - task != stride; };
  if (stride == 1 || std::ranges::adjacent_find(tasks, is_irregular) != tasks.end()) return {};
  return fmt::format("{}-{}:{}", tasks.front(), tasks.back(), stride);
}

}  // namespace

std::optional<std::string> TasksOfMask(std::string_view digits) {
  if (std::ssize(digits) > TaskSet::kMaxIndex / 4 + 1) return std::nullopt;
  std::vector<std::int64_t> tasks;
  for (std::int64_t first = 0; !digits.empty(); first += 4, digits.remove_suffix(1)) {
    const std::size_t value = std::string_view("0123456789abcdef").find(ToLower(digits.back()));
    if (value == std::string_view::npos) return std::nullopt;
    for (int bit = 0; bit < 4; ++bit) {
      if ((value >> bit & 1) != 0) tasks.push_back(first + bit);
    }
  }

  if (std::string list = TasksByStride(tasks); !list.empty()) return list;
  TaskSet set;
  for (const std::int64_t task : tasks) set.Add(task);
  return set.ToString();
}

}  // namespace effarchive
