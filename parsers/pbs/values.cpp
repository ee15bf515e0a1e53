#include "parsers/pbs/values.h"

#include "base/strings.h"
#include "base/values.h"

namespace effarchive {

std::optional<JobId> ParsePbsId(std::string_view text) {
  JobId id{.number = TakeDigits(text)};
  if (Consume(text, "[")) {
    id.form = IdForm::kPbsArrayTask;
    id.index = TakeDigits(text);
    if (!Consume(text, "]")) return std::nullopt;
  } else if (Consume(text, "-")) {
    id.form = IdForm::kPbsArrayTask;
    id.index = TakeDigits(text);
    if (!id.index) return std::nullopt;
  }
  if (!id.number || !(text.empty() || text.front() == '.' || text.front() == '@')) return std::nullopt;
  return id;
}

Number ParsePbsSize(std::string_view text) {
  constexpr std::int64_t kWord = 8;
  if (text.empty() || ToLower(text.back()) != 'w') return ParseSize(text);
  return ParseSize(text.substr(0, text.size() - 1)) * kWord;
}

Number ParsePbsDuration(std::string_view text) {
  const auto colons = std::ranges::count(text, ':');
  if (colons > 3) return {};
  Number seconds = TakeDigits(text);
  for (auto left = colons; left > 0; --left) {
    // Two digits exactly: a single one is the sign of a value that was cut short.
    if (text.size() < 3 || text[0] != ':' || !IsDigit(text[1])) return {};
    seconds = seconds * (left == 3 ? 24 : 60) + ParseInteger(text.substr(1, 2));
    text.remove_prefix(3);
  }
  if (Consume(text, ".")) TakeDigits(text);
  return text.empty() ? seconds : Number();
}

void AppendWithoutBackslashes(std::string_view text, std::string& plain) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_guard = text[i] == '\\' && i + 1 < text.size() && !IsLetter(text[i + 1]) && !IsDigit(text[i + 1]);
    plain += text[is_guard ? ++i : i];
  }
}

}  // namespace effarchive
