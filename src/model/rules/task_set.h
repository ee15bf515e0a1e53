#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace effarchive {

// The indexes of some of an array's tasks.
class TaskSet {
 public:
  // Slurm's own limit on an array's size.
  static constexpr std::int64_t kMaxIndex = 4'000'001;

  // Reads `1-5,8`, `0-90:3` or `1-99%4`. Nothing if the list was cut short or passes kMaxIndex.
  static std::optional<TaskSet> Parse(std::string_view list);
  // Whether it is kMaxIndex that such a list passes.
  static bool PassesLimit(std::string_view list);

  // `index` is above all that the set has.
  void Add(std::int64_t index);
  // `indexes` ascend.
  void Remove(const std::vector<std::int64_t>& indexes);
  void Remove(const TaskSet& other);

  std::int64_t size() const;
  // Of a set that is not empty.
  std::int64_t first() const { return spans_.front().first; }
  std::int64_t last() const { return spans_.back().last; }
  std::string ToString() const;  // Without a throttle.

 private:
  struct Span {
    std::int64_t first, last;
  };
  void Remove(const std::vector<Span>& gaps);

  std::vector<Span> spans_;  // Ascending and apart.
};

}  // namespace effarchive
