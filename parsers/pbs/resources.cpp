#include "parsers/pbs/resources.h"

#include <algorithm>

#include "base/strings.h"
#include "parsers/pbs/values.h"

namespace effarchive {
namespace {

// What a language calls its resources.
struct ResourceWords {
  std::string_view cpus, gpus, memory;
};

// Adds up parts such as `ncpus=48:mem=32gb`, each of which stands for one core unless it says otherwise.
class ResourceSum {
 public:
  explicit ResourceSum(ResourceWords words, Number default_cpus = 1) : words_(words), default_cpus_(default_cpus) {}

  void Add(Number count, std::string_view part) {
    Number cpus = default_cpus_;
    while (!part.empty()) {
      std::string_view value = TakeUntil(part, ':');
      const std::string_view name = TakeUntil(value, '=');
      if (name == words_.cpus) cpus = ParseInteger(value);
      if (name == words_.gpus) gpus_ = gpus_ + count * ParseInteger(value);
      if (name == words_.memory) mem_bytes_ = mem_bytes_ + count * ParsePbsSize(value);
    }
    parts_ = parts_ + count;
    cpus_ = cpus_ + count * cpus;
  }

  PbsResources Total() const {
    return {parts_.IfPositive(), cpus_.IfPositive(), gpus_.IfPositive(), mem_bytes_.IfPositive()};
  }

 private:
  ResourceWords words_;
  Number default_cpus_;
  Number parts_ = 0, cpus_ = 0, gpus_ = 0, mem_bytes_ = 0;
};

constexpr ResourceWords kChunkWords{"ncpus", "ngpus", "mem"};

// The count before a part's first colon; 1 where a name stands there.
Number LeadingCount(std::string_view part) { return ParseInteger(TakeUntil(part, ':')).Or(1); }

// `0-3,8`
Number CountIndexes(std::string_view list) {
  Number count = 0;
  do {
    const Number first = TakeDigits(list);
    const Number last = Consume(list, "-") ? TakeDigits(list) : first;
    count = count + (last - first + 1).IfPositive();
  } while (Consume(list, ","));
  return list.empty() ? count : Number();
}

void KeepFirstOfEach(std::vector<std::string_view>& items) {
  // Most lists ascend, and so have no repeats.
  if (std::ranges::adjacent_find(items, std::greater_equal<>()) == items.end()) return;
  std::vector<std::string_view> sorted = items;
  std::ranges::sort(sorted);
  std::vector<bool> is_seen(sorted.size());
  std::erase_if(items, [&](std::string_view item) {
    auto seen = is_seen[static_cast<std::size_t>(std::ranges::lower_bound(sorted, item) - sorted.begin())];
    const bool is_repeat = seen;
    seen = true;
    return is_repeat;
  });
}

void ListDistinct(std::string_view text, std::vector<std::string_view>& items, auto item_of) {
  items.clear();
  while (!text.empty()) {
    const std::string_view item = item_of(TakeUntil(text, '+'));
    if (!item.empty() && (items.empty() || items.back() != item)) items.push_back(item);
  }
  KeepFirstOfEach(items);
}

}  // namespace

PbsResources ParseSelect(std::string_view text) {
  // A site sets the cores of a chunk that names none, so they are not known.
  ResourceSum sum(kChunkWords, Number());
  while (!text.empty()) {
    const std::string_view chunk = TakeUntil(text, '+');
    sum.Add(LeadingCount(chunk), chunk);
  }
  return sum.Total();
}

PbsResources ParseExecVnode(std::string_view text) {
  ResourceSum sum(kChunkWords, 0);
  while (!text.empty()) {
    std::string_view vnode = TakeUntil(text, '+');
    sum.Add(1, TakeUntil(vnode, ')'));
  }
  PbsResources total = sum.Total();
  total.nodes = {};  // A host can have several vnodes.
  return total;
}

PbsResources ParseNodes(std::string_view text) {
  ResourceSum sum({.cpus = "ppn", .gpus = "gpus", .memory = "mem"});
  text = TakeUntil(text, '#');  // Properties of the whole job follow.
  while (!text.empty()) {
    const std::string_view part = TakeUntil(text, '+');
    const bool is_damaged = Contains(part.substr(0, part.find(':')), "=");
    sum.Add(is_damaged ? Number() : LeadingCount(part), part);
  }
  return sum.Total();
}

PbsResources ParseTaskRequest(std::string_view text) {
  ResourceSum sum({.cpus = "lprocs", .gpus = "gpus", .memory = "memory"});
  while (!text.empty()) {
    std::string_view request = TakeUntil(text, ' ');
    if (Consume(request, "tasks=")) sum.Add(LeadingCount(request), request);
  }
  PbsResources total = sum.Total();
  total.nodes = {};  // Tasks can share a node.
  return total;
}

Number CountSlots(std::string_view text) {
  Number count = 0;
  while (!text.empty()) {
    std::string_view entry = TakeUntil(text, '+');
    TakeUntil(entry, '/');
    const std::string_view indexes = TakeUntil(entry, '*');
    // Pro writes `*0` for a host with several vnodes, whatever the job holds there.
    count = count + (entry.empty() ? CountIndexes(indexes) : ParseInteger(entry).IfPositive());
  }
  return count.IfPositive();
}

void ListHosts(std::string_view exec_host, std::vector<std::string_view>& hosts) {
  ListDistinct(exec_host, hosts, [](std::string_view entry) { return TakeUntil(entry, '/'); });
}

void ListDistinctEntries(std::string_view text, std::vector<std::string_view>& entries) {
  ListDistinct(text, entries, std::identity());
}

}  // namespace effarchive
