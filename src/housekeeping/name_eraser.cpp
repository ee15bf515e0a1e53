#include "housekeeping/name_eraser.h"

#include <algorithm>
#include <optional>

#include "archive/jobs.h"
#include "base/strings.h"

namespace effarchive {
namespace {

constexpr std::string_view kErased = "[forgotten]";

bool IsOfWord(char byte) { return IsLetter(byte) || IsDigit(byte); }

// The longest that starts there, if any does. Only hashes are known, so each run of words within a file's name is
// tried.
std::string_view NameAt(std::string_view text, std::size_t at, const auto& is_name) {
  constexpr std::size_t kLongestName = 128;
  if (at > 0 && IsOfWord(text[at - 1])) return {};
  text.remove_prefix(at);
  for (std::size_t size = std::min({text.find('/'), text.size(), kLongestName}); size > 0; --size) {
    if ((size == text.size() || !IsOfWord(text[size])) && is_name(text.substr(0, size))) return text.substr(0, size);
  }
  return {};
}

}  // namespace

bool NameEraser::IsForgotten(std::string_view word) const {
  const std::vector<std::size_t> kinds = sieve_.KindsAbout(word);
  if (kinds.empty()) return false;
  std::call_once(has_read_jobs_, [&] {
    ForEachStoredJob(archive_, Sieve::Fields(), [&](const Job& job) {
      for (std::size_t kind = 0; kind < kept_names_.size(); ++kind) {
        const std::string_view name = (job.*kNamesOfJob[kind]).view();
        if (!name.empty() && !kept_names_[kind].contains(name) && !sieve_.Takes(job)) kept_names_[kind].emplace(name);
      }
    });
  });
  return std::ranges::any_of(kinds, [&](std::size_t kind) { return !kept_names_[kind].contains(word); });
}

bool NameEraser::IsKept(std::string_view word) const {
  return std::ranges::any_of(kept_names_, [&](const auto& names) { return names.contains(word); });
}

std::string NameEraser::Erase(std::string_view text) const {
  const auto is_forgotten = [&](std::string_view word) { return IsForgotten(word); };
  bool has_name = false;
  for (std::size_t at = 0; at < text.size() && !has_name; ++at) has_name = !NameAt(text, at, is_forgotten).empty();
  if (!has_name) return std::string(text);

  // When `ann` is forgotten, the folder of `ann.lee` keeps its name.
  const auto is_known = [&](std::string_view word) { return word == kErased || IsForgotten(word) || IsKept(word); };
  std::string erased;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view name = NameAt(text, at, is_known);
    const std::string_view passed = name.empty() ? text.substr(at, 1) : name;
    erased += IsForgotten(name) ? kErased : passed;
    at += passed.size();
  }
  return erased;
}

std::int64_t NameEraser::EraseFrom(RecordBatch& batch) const {
  std::int64_t changed = 0;
  std::vector<std::optional<Text>> by_ordinal(batch.texts.size());
  for (Record& record : batch.records) {
    if (!record.output) continue;
    std::optional<Text>& erased = by_ordinal[record.output.ordinal()];
    if (!erased) {
      erased = batch.texts.Intern(Erase(record.output.view()));
      changed += *erased != record.output;
    }
    record.output = *erased;
  }
  return changed;
}

std::int64_t NameEraser::EraseFrom(std::span<LedgerEntry> ledger) const {
  if (sieve_.exclusions().empty()) return 0;
  const auto has_name = [&](const std::string& text) { return Erase(text) != text; };
  std::int64_t changed = 0;
  for (LedgerEntry& entry : ledger) {
    const bool is_hidden = entry.path.starts_with(kForgottenPathPrefix);
    const bool is_to_hide = !is_hidden && (has_name(entry.path) || has_name(entry.options));
    if (is_to_hide) HidePath(entry, sieve_.exclusions().front().key);
    const auto dropped =
        std::erase_if(entry.rejections, [&](const RejectedLine& line) { return has_name(line.cause); });
    changed += is_to_hide || dropped > 0;
  }
  return changed;
}

}  // namespace effarchive
