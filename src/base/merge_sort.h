#pragma once

#include <algorithm>
#include <vector>

namespace effarchive {

// A stable sort that merges the stretches that are in order already. In a dump they are few.
template <class Item>
void MergeSort(std::vector<Item>& items, auto is_before) {
  std::vector<Item> merged;
  while (!std::is_sorted(items.begin(), items.end(), is_before)) {
    merged.resize(items.size());
    for (auto first = items.begin(); first != items.end();) {
      const auto middle = std::is_sorted_until(first, items.end(), is_before);
      const auto last = std::is_sorted_until(middle, items.end(), is_before);
      std::merge(first, middle, middle, last, merged.begin() + (first - items.begin()), is_before);
      first = last;
    }
    items.swap(merged);
  }
}

}  // namespace effarchive
