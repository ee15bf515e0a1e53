#include "model/host_list.h"

#include <fmt/format.h>

#include "base/strings.h"

namespace effarchive {
namespace {

using HostNames = std::vector<std::string>;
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

// Each of `stems`, followed by each number of `01-03,07` and then by `letters`.
HostNames AppendRanges(const HostNames& stems, std::string_view ranges, std::string_view letters) {
  HostNames names;
  for (const std::string& stem : stems) {
    for (const std::string_view text : SplitList(ranges)) {
      const HostRange range(text);
      for (std::int64_t n = *range.first; n < *range.first + *range.count; ++n) {
        names.push_back(fmt::format("{}{:0{}}{}", stem, n, range.width, letters));
      }
    }
  }
  return names;
}

}  // namespace

Number CountHosts(std::string_view list) {
  Number count = 0;
  do {
    count = count + TakeHostCount(list);
  } while (Consume(list, ","));
  return count;
}

std::optional<HostNames> ExpandHostList(std::string_view list) {
  if (const Number count = CountHosts(list); !count || count > kMaxHostsInList) return std::nullopt;
  HostNames hosts;
  do {
    HostNames names{std::string(TakeHostLetters(list))};
    while (Consume(list, "[")) {
      const std::string_view ranges = TakeUntil(list, ']');
      names = AppendRanges(names, ranges, TakeHostLetters(list));
    }
    if (!names.front().empty()) std::ranges::move(names, std::back_inserter(hosts));
  } while (Consume(list, ","));
  return hosts;
}

std::string BareHost(std::string_view host) {
  const bool is_address = std::ranges::all_of(host, [](char c) { return IsDigit(c) || c == '.'; });
  return Lowercase(is_address ? host : TakeUntil(host, '.'));
}

}  // namespace effarchive
