#include "archive/forgotten.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/codec/bytes.h"
#include "system/keyed_hash.h"

namespace effarchive {
namespace {

void WriteHashes(ByteWriter& out, const std::set<std::uint64_t>& hashes) {
  out.Varint(hashes.size());
  for (const std::uint64_t hash : hashes) out.Varint(hash);
}

void ReadHashes(ByteReader& in, std::set<std::uint64_t>& hashes) {
  for (std::uint64_t left = in.Varint(); left > 0; --left) hashes.insert(hashes.end(), in.Varint());
}

// Lists the members once, for writing and reading alike.
void CodeExclusion(auto& coder, auto& exclusion, const auto& code_hashes) {
  coder.Fields(exclusion.key, exclusion.since, exclusion.until, exclusion.made_at, exclusion.made_ns);
  for (auto& hashes : exclusion.names) code_hashes(coder, hashes);
  for (auto* hashes :
       {&exclusion.nameless_records, &exclusion.home_clusters, &exclusion.spared_jobs, &exclusion.recurring_jobs})
    code_hashes(coder, *hashes);
}

// As formats 1 and 2 stored it. The keyed one is made of this, so that theirs can be replaced without the path.
std::string UnkeyedPath(std::string_view path, std::string_view options) {
  return fmt::format("{}{:016x}", kForgottenPathPrefix, Hash(fmt::format("{}\n{}", path, options)));
}

constexpr std::string_view kKeyedPathPrefix = "forgotten:#";

std::string KeyedPath(std::string_view key, std::string_view unkeyed_path) {
  return fmt::format("{}{:016x}", kKeyedPathPrefix, KeyedHash(key, unkeyed_path));
}

}  // namespace

std::size_t Exclusion::Subject() const {
  return std::ranges::find_if(names, [](const auto& hashes) { return !hashes.empty(); }) - names.begin();
}

bool Exclusion::Covers(const Exclusion& other) const {
  const bool has_its_clusters = home_clusters.empty() || (!other.home_clusters.empty() &&
                                                          std::ranges::includes(home_clusters, other.home_clusters));
  return names == other.names && since <= other.since && until >= other.until && made_at >= other.made_at &&
         has_its_clusters && std::ranges::includes(other.spared_jobs, spared_jobs);
}

Exclusions ReadExclusions(const Archive& archive) {
  Exclusions exclusions;
  const std::string bytes = archive.ReadAttachment(kForgottenAttachment);
  for (ByteReader in(bytes); !in.empty();) CodeExclusion(in, exclusions.emplace_back(), ReadHashes);
  return exclusions;
}

void WriteExclusions(Archive& archive, const Exclusions& exclusions) {
  ByteWriter out;
  for (const Exclusion& exclusion : exclusions) CodeExclusion(out, exclusion, WriteHashes);
  archive.WriteAttachment(std::string(kForgottenAttachment), out.bytes());
}

void AddExclusion(Exclusion added, Exclusions& exclusions) {
  const auto absorb = [](Exclusion& wider, Exclusion& narrower) {
    wider.nameless_records.merge(narrower.nameless_records);
    wider.recurring_jobs.merge(narrower.recurring_jobs);
    wider.made_ns = std::max(wider.made_ns, narrower.made_ns);
  };
  for (Exclusion& known : exclusions) {
    if (known.Covers(added)) return absorb(known, added);
  }
  for (Exclusion& known : exclusions) {
    if (added.Covers(known)) absorb(added, known);
  }
  std::erase_if(exclusions, [&](const Exclusion& known) { return added.Covers(known); });
  exclusions.push_back(std::move(added));
}

void HidePath(LedgerEntry& entry, std::string_view key) {
  if (entry.path.starts_with(kKeyedPathPrefix)) return;
  if (!entry.path.starts_with(kForgottenPathPrefix)) entry.path = UnkeyedPath(entry.path, entry.options);
  entry.options.clear();
  if (key.empty()) return;
  entry.path = KeyedPath(key, entry.path);
  entry.fingerprint = KeyedHash(key, std::to_string(entry.fingerprint));  // A log's is made of its path too.
}

HiddenPaths::HiddenPaths(const Archive& archive) {
  for (const Exclusion& exclusion : ReadExclusions(archive)) keys_.insert(exclusion.key);
}

std::vector<std::string> HiddenPaths::Of(std::string_view path, std::string_view options) const {
  std::vector<std::string> paths{UnkeyedPath(path, options)};
  for (const std::string& key : keys_) paths.push_back(KeyedPath(key, paths.front()));
  return paths;
}

}  // namespace effarchive
