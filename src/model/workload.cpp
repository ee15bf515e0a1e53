#include "model/workload.h"

#include "base/strings.h"

namespace effarchive {
namespace {

bool IsWordCharacter(char c) { return IsDigit(c) || IsLetter(c); }
bool IsHexDigit(char c) { return IsDigit(c) || (ToLower(c) >= 'a' && ToLower(c) <= 'f'); }

constexpr std::string_view kUuidPattern = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

bool StartsWithUuid(std::string_view text) {
  return std::ranges::equal(text.substr(0, kUuidPattern.size()), kUuidPattern,
                            [](char c, char wanted) { return wanted == 'x' ? IsHexDigit(c) : c == wanted; });
}

// Several varying parts in a row, as in a date, are one.
void AppendFold(std::string& folded) {
  if (folded.size() >= 2 && folded[folded.size() - 2] == '#' && !IsWordCharacter(folded.back())) {
    folded.pop_back();
  } else if (!folded.ends_with('#')) {
    folded += '#';
  }
}

void AppendWord(std::string_view word, std::string& folded) {
  if (word.size() >= 6 && std::ranges::all_of(word, IsHexDigit) && std::ranges::any_of(word, IsDigit)) {
    return AppendFold(folded);
  }
  for (std::size_t at = 0; at < word.size();) {
    const std::size_t end = std::min(word.find_first_not_of("0123456789", at), word.size());
    // One digit between letters is a part of a name, such as cp2k.
    if (end == at || (end == at + 1 && at > 0 && end < word.size())) {
      folded += word[at++];
    } else {
      AppendFold(folded);
      at = end;
    }
  }
}

}  // namespace

bool EndsWithUuid(std::string_view name) {
  return name.size() >= kUuidPattern.size() && StartsWithUuid(name.substr(name.size() - kUuidPattern.size()));
}

std::string WorkloadOf(std::string_view name) {
  if (const std::size_t tag = name.find('('); tag != std::string_view::npos && tag > 0) {
    name = name.substr(0, name.find_last_not_of(" _", tag - 1) + 1);
  }
  std::string folded;
  while (!name.empty()) {
    std::size_t size = std::ranges::find_if_not(name, IsWordCharacter) - name.begin();
    if (StartsWithUuid(name)) {
      size = kUuidPattern.size();
      AppendFold(folded);
    } else if (size > 0) {
      AppendWord(name.substr(0, size), folded);
    } else {
      folded += name[size++];
    }
    name.remove_prefix(size);
  }
  return folded;
}

}  // namespace effarchive
