#include "model/host_list.h"

#include <fmt/format.h>

#include "base/strings.h"

namespace effarchive {
namespace {

using HostVisitor = std::function<void(std::string_view)>;
constexpr std::size_t kMaxHostNameSize = 255;

// `01-03` or `07`. Its numbers are padded as its first is.
struct HostRange {
  explicit HostRange(std::string_view text) : width(std::min(text.find('-'), text.size())), first(TakeDigits(text)) {
    const Number last = Consume(text, "-") ? TakeDigits(text) : first;
    if (text.empty()) count = (last - first + 1).IfPositive();
  }

  std::size_t width;
  Number first;
  Number count;  // Unknown if it is malformed.
};

// Removes the text up to the next comma or bracket.
std::string_view TakeHostLetters(std::string_view& list) {
  const std::string_view letters(list.begin(), std::ranges::find_if(list, [](char c) { return c == ',' || c == '['; }));
  list.remove_prefix(letters.size());
  return letters;
}

Number CountInRanges(std::string_view ranges) {
  Number count = 0;
  while (!ranges.empty()) count = count + HostRange(Trim(TakeUntil(ranges, ','))).count;
  return count.IfPositive();
}

// Removes one item of a list, such as `r[1-2]n[1-4]`, and counts its hosts.
Number TakeHostCount(std::string_view& list) {
  constexpr std::size_t kMostDigits = 18;
  std::size_t name_size = TakeHostLetters(list).size();
  Number count = 1;
  while (Consume(list, "[")) {
    if (!Contains(list, "]")) return {};
    const std::string_view ranges = TakeUntil(list, ']');
    count = count * CountInRanges(ranges);
    name_size += std::min(ranges.size(), kMostDigits) + TakeHostLetters(list).size();
  }
  if (name_size > kMaxHostNameSize) return {};
  return name_size == 0 ? count * 0 : count;
}

// Visits `name` followed by each ending that the rest of an item, such as `[1-2]n[1-4]`, stands for.
void ForEachEnding(std::string& name, std::string_view item, const HostVisitor& visit) {
  name += TakeHostLetters(item);
  if (!Consume(item, "[")) return name.empty() ? void() : visit(name);
  const std::size_t stem = name.size();
  for (const std::string_view text : SplitList(TakeUntil(item, ']'))) {
    const HostRange range(text);
    for (std::int64_t n = *range.first; n < *range.first + *range.count; ++n) {
      const fmt::format_int digits(n);
      name.resize(stem);
      name.append(range.width - std::min(range.width, digits.size()), '0').append(digits.data(), digits.size());
      ForEachEnding(name, item, visit);
    }
  }
}

void ForEachHost(std::string_view list, const HostVisitor& visit) {
  std::string name;
  do {
    name.clear();
    ForEachEnding(name, list, visit);
    TakeHostCount(list);
  } while (Consume(list, ","));
}

}  // namespace

Number CountHosts(std::string_view list) {
  Number count = 0;
  do {
    count = count + TakeHostCount(list);
  } while (Consume(list, ","));
  return count;
}

std::optional<std::vector<std::string>> ExpandHostList(std::string_view list) {
  if (const Number count = CountHosts(list); !count || count > kMaxHostsInList) return std::nullopt;
  std::vector<std::string> hosts;
  ForEachHost(list, [&](std::string_view host) { hosts.emplace_back(host); });
  return hosts;
}

std::int64_t CountExpandableHosts(std::string_view list) {
  const Number count = CountHosts(list);
  return count > kMaxHostsInList ? 0 : count.OrZero();
}

void ForEachBareHost(std::string_view list, const HostVisitor& visit) {
  if (CountExpandableHosts(list) == 0) return;
  if (std::ranges::none_of(list, [](char c) { return c == '.' || ToLower(c) != c; })) return ForEachHost(list, visit);
  ForEachHost(list, [&](std::string_view host) { visit(BareHost(host)); });
}

std::string BareHost(std::string_view host) {
  const bool is_address = std::ranges::all_of(host, [](char c) { return IsDigit(c) || c == '.'; });
  return Lowercase(is_address ? host : TakeUntil(host, '.'));
}

}  // namespace effarchive
