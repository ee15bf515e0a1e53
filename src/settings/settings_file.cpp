#include "settings/settings_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/calendar.h"
#include "base/stamps.h"
#include "system/small_file.h"

namespace effarchive {
namespace {

constexpr auto kTopLevelSettings = std::to_array<std::string_view>(
    {"accepted", "attributes", "check",         "clusters", "columns",  "departments",    "downtime",      "energy",
     "findings", "gpus",       "grid_engine",   "letters",  "lsf",      "partitions",     "pseudonym_key", "ranking",
     "rates",    "review",     "service_units", "summary",  "timezone", "work_memory_mib"});

}  // namespace

struct SettingsFile::Parsed {
  std::string file;
  toml::table root;

  toml::node_view<const toml::node> Find(const Path& path) const {
    toml::node_view<const toml::node> node(root);
    for (const std::string_view key : path) node = node[key];
    return node;
  }
};

SettingsFile::SettingsFile(std::string file) {
  Parsed parsed{.file = std::move(file)};
  try {
    if (!parsed.file.empty()) parsed.root = toml::parse(ReadSmallFile(parsed.file, /*most_mebibytes=*/8));
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw Error(fmt::format("{}{}: {}", parsed.file, line > 0 ? fmt::format(":{}", line) : "", error.description()));
  }
  parsed_ = std::make_shared<Parsed>(std::move(parsed));
  AllowOnly({}, kTopLevelSettings);
}

std::optional<std::string> SettingsFile::GetText(const Path& path) const {
  const auto node = parsed_->Find(path);
  if (node && !node.is_string()) throw Wrong(path, "text in quotes");
  return node.value<std::string>();
}

std::optional<std::string> SettingsFile::GetFile(const Path& path) const {
  const std::optional<std::string> name = GetText(path);
  return name ? std::optional((std::filesystem::path(parsed_->file).parent_path() / *name).string()) : name;
}

Number SettingsFile::GetDay(const Path& path) const {
  const auto node = parsed_->Find(path);
  if (!node) return {};
  if (const auto stamp = node.value<toml::date_time>(); stamp && !stamp->offset)
    return StartOfDay(stamp->date.year, stamp->date.month, stamp->date.day) + stamp->time.hour * kHour +
           stamp->time.minute * kMinute;
  const auto date = node.value<toml::date>();
  const Number day =
      date ? StartOfDay(date->year, date->month, date->day) : ParseWallTime(node.value_or(std::string()));
  if (!day) throw Wrong(path, "a date, such as 2026-06-30");
  return day;
}

Real SettingsFile::GetNumber(const Path& path) const {
  const auto node = parsed_->Find(path);
  if (node && !node.is_number()) throw Wrong(path, "a number");
  return node.value<double>();
}

std::vector<std::string> SettingsFile::GetTexts(const Path& path) const {
  const auto node = parsed_->Find(path);
  if (!node) return {};
  const toml::array* items = node.as_array();
  if (!items || !(items->empty() || items->is_homogeneous<std::string>()))
    throw Wrong(path, R"(a list such as ["a", "b"])");
  std::vector<std::string> texts;
  for (const toml::node& item : *items) texts.push_back(item.ref<std::string>());
  return texts;
}

bool SettingsFile::HasTimeOfDay(const Path& path) const {
  const auto node = parsed_->Find(path);
  return node.is_date_time() || node.value_or(std::string()).find(':') != std::string::npos;
}

bool SettingsFile::IsText(const Path& path) const { return parsed_->Find(path).is_string(); }

std::vector<std::string> SettingsFile::Keys(const Path& path) const {
  const auto node = parsed_->Find(path);
  if (!node) return {};
  if (!node.is_table()) throw Wrong(path, "a table");
  std::vector<std::string> keys;
  for (const auto& [key, value] : *node.as_table()) keys.emplace_back(key.str());
  return keys;
}

void SettingsFile::AllowOnly(const Path& path, std::span<const std::string_view> keys) const {
  for (const std::string& key : Keys(path)) {
    if (std::ranges::count(keys, key) > 0) continue;
    const Error unknown = UnknownName("setting", key, keys);
    const auto line = parsed_->Find(path)[key].node()->source().begin.line;
    throw Error(fmt::format("{}:{}: {}", parsed_->file, line, unknown.what()), unknown.hint());
  }
}

std::string SettingsFile::Place(const Path& path) const {
  const toml::node* node = parsed_->Find(path).node();
  return parsed_->file + (node ? fmt::format(":{}", node->source().begin.line) : "");
}

Error SettingsFile::Wrong(const Path& path, std::string_view expectation) const {
  return Error(fmt::format("{}: {} must be {}", Place(path), fmt::join(path, "."), expectation));
}

}  // namespace effarchive
