#include "housekeeping/attachment_kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "archive/ledger.h"
#include "archive/node_listings.h"
#include "archive/series/series.h"
#include "archive/store/errors.h"

namespace effarchive {
namespace {

// What is known of nodes belongs to a cluster at most, and never to a user or an account.
bool ConcernsNodesOf(std::string_view cluster, const ForgetRequest& request) {
  const std::vector<std::string>& clusters = request.names[Exclusion::kCluster];
  return !request.NamesPeople() && (clusters.empty() || std::ranges::count(clusters, cluster) > 0);
}

std::string NodeOfSeries(const std::string& name) { return name.substr(kSeriesPrefix.size()); }

HoldingTrim TrimOfSeries(const std::string& name, const ForgetRequest& request) {
  const std::size_t at = name.find('@');
  const bool is_concerned = ConcernsNodesOf(at == std::string::npos ? "" : name.substr(at + 1), request);
  return [&request, is_concerned](const Holding& holding) -> std::vector<Holding> {
    if (request.inputs.contains(holding.input)) return {};
    if (!request.inputs.empty() || !is_concerned) return {holding};
    const auto [since, until] = request.period;
    std::vector<Holding> kept;
    if (holding.from < since) kept.push_back({holding.input, holding.from, std::min(holding.until, since)});
    if (holding.until > until) kept.push_back({holding.input, std::max(holding.from, until), holding.until});
    return kept;
  };
}

constexpr AttachmentKind kSeriesKind{
    .prefix = kSeriesPrefix,
    .check = [](const Archive& archive, const std::string& name) { InputsOfSeries(archive, NodeOfSeries(name)); },
    .copy =
        [](const Archive& source, const std::string& name, const InputMap& numbers, Archive& target) {
          CopySeries(source, NodeOfSeries(name), target,
                     [&](InputId id) { return numbers.contains(id) ? numbers.at(id) : 0; });
        },
    .holds =
        [](const Archive& archive, const std::string& name, const ForgetRequest& request) {
          return WouldTrimSeries(archive, NodeOfSeries(name), TrimOfSeries(name, request));
        },
    .forget =
        [](Archive& archive, const std::string& name, const ForgetRequest& request) {
          TrimSeries(archive, NodeOfSeries(name), TrimOfSeries(name, request));
        },
};

// A listing has no date, so forgetting a period leaves it.
bool IsListingToForget(const Archive& archive, const std::string& name, const ForgetRequest& request) {
  const NodeListing listing = ReadNodeListing(archive, name);
  if (!request.inputs.empty()) return request.inputs.contains(listing.input);
  return request.period.IsAllTime() && ConcernsNodesOf(listing.cluster, request);
}

constexpr AttachmentKind kNodeListingKind{
    .prefix = kNodeListingPrefix,
    .check = [](const Archive& archive, const std::string& name) { ReadNodeListing(archive, name); },
    .copy =
        [](const Archive& source, const std::string& name, const InputMap& numbers, Archive& target) {
          NodeListing listing = ReadNodeListing(source, name);
          if (!numbers.contains(listing.input)) return;
          listing.input = numbers.at(listing.input);
          WriteNodeListing(target, listing);
        },
    .holds = IsListingToForget,
    .forget = [](Archive& archive, const std::string& name,
                 const ForgetRequest&) { archive.WriteAttachment(name, ""); },
};

constexpr std::array kAttachmentKinds{kSeriesKind, kNodeListingKind};

}  // namespace

const AttachmentKind& KindOfAttachment(std::string_view name) {
  for (const AttachmentKind& kind : kAttachmentKinds) {
    if (name.starts_with(kind.prefix)) return kind;
  }
  throw NewerError(fmt::format("it holds '{}', a kind of data that this one does not know", name));
}

std::vector<std::string> AttachmentsOfData(const Archive& archive) {
  std::vector<std::string> names = archive.AttachmentNames("");
  std::erase_if(
      names, [](const std::string& name) { return name.starts_with(kLedgerPrefix) || name == kForgottenAttachment; });
  return names;
}

}  // namespace effarchive
