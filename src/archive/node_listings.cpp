#include "archive/node_listings.h"

#include <fmt/format.h>

#include "archive/codec/bytes.h"

namespace effarchive {
namespace {

// It stands where a listing of format 1 or 2, which has no time limits and no accounts, has its input.
constexpr InputId kWithTimeLimits = 0;

void ListedNodeFields(auto& stream, auto& node, bool has_time_limit) {
  stream.Fields(node.host, node.partition, node.cpus, node.mem_bytes, node.gpus, node.threads_per_core);
  if (has_time_limit) stream.Fields(node.time_limit_s);
}

}  // namespace

void WriteNodeListing(Archive& archive, const NodeListing& listing) {
  ByteWriter out;
  out.Fields(kWithTimeLimits, listing.input, listing.cluster);
  out.Varint(listing.accounts.size());
  for (const ListedAccount& one : listing.accounts) out.Fields(one.cluster, one.account, one.parent);
  for (const ListedNode& node : listing.nodes) ListedNodeFields(out, node, /*has_time_limit=*/true);
  archive.WriteAttachment(fmt::format("{}{:012}", kNodeListingPrefix, listing.input), out.bytes());
}

NodeListing ReadNodeListing(const Archive& archive, std::string_view name) {
  return DecodeNodeListing(archive.ReadAttachment(name));
}

NodeListing DecodeNodeListing(std::string_view attachment) {
  ByteReader in(attachment);
  NodeListing listing;
  in.Fields(listing.input);
  const bool has_time_limits = listing.input == kWithTimeLimits;
  if (has_time_limits) in.Fields(listing.input);
  in.Fields(listing.cluster);
  for (std::uint64_t count = has_time_limits ? in.Varint() : 0; count > 0; --count) {
    ListedAccount& one = listing.accounts.emplace_back();
    in.Fields(one.cluster, one.account, one.parent);
  }
  while (!in.empty()) ListedNodeFields(in, listing.nodes.emplace_back(), has_time_limits);
  return listing;
}

std::vector<NodeListing> ReadNodeListings(const Archive& archive) {
  std::vector<NodeListing> listings;
  for (const std::string& name : archive.AttachmentNames(kNodeListingPrefix))
    listings.push_back(ReadNodeListing(archive, name));
  return listings;
}

}  // namespace effarchive
