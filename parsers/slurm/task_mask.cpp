#include "parsers/slurm/task_mask.h"

#include <fmt/format.h>

#include <vector>

#include "model/strings.h"

namespace effarchive {
namespace {

// Slurm prints a stride only for a long list.
std::string TasksByStride(const std::vector<std::size_t>& tasks) {
  constexpr std::size_t kLongestPlainList = 10;
  if (tasks.size() <= kLongestPlainList) return {};
  const std::size_t stride = tasks[1] - tasks[0];
  const auto is_irregular = [&](std::size_t task, std::size_t next) { return next - task != stride; };
  if (stride == 1 || std::ranges::adjacent_find(tasks, is_irregular) != tasks.end()) return {};
  return fmt::format("{}-{}:{}", tasks.front(), tasks.back(), stride);
}

}  // namespace

std::string TasksOfMask(std::string_view digits) {
  constexpr std::size_t kMaxArraySize = 4'000'001;  // Slurm's own limit.
  if (digits.size() > kMaxArraySize / 4 + 1) return {};
  std::vector<std::size_t> tasks;
  for (std::size_t place = 0; place < digits.size(); ++place) {
    const std::size_t value = std::string_view("0123456789abcdef").find(ToLower(digits[digits.size() - 1 - place]));
    if (value == std::string_view::npos) return {};
    for (std::size_t bit = 0; bit < 4; ++bit) {
      if ((value >> bit & 1) != 0) tasks.push_back(4 * place + bit);
    }
  }

  std::string list = TasksByStride(tasks);
  if (!list.empty()) return list;
  for (auto first = tasks.begin(); first != tasks.end();) {
    auto last = first;
    while (last + 1 != tasks.end() && last[1] == *last + 1) ++last;
    list += fmt::format("{}{}", list.empty() ? "" : ",", *first);
    if (last != first) list += fmt::format("-{}", *last);
    first = last + 1;
  }
  return list;
}

}  // namespace effarchive
