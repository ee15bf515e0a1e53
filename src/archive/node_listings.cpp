#include "archive/node_listings.h"

#include <fmt/format.h>

#include "archive/codec/bytes.h"

namespace effarchive {
namespace {

void ListedNodeFields(auto& stream, auto& node) {
  stream.Fields(node.host, node.partition, node.cpus, node.mem_bytes, node.gpus, node.threads_per_core);
}

}  // namespace

void WriteNodeListing(Archive& archive, const NodeListing& listing) {
  ByteWriter out;
  out.Fields(listing.input, listing.cluster);
  for (const ListedNode& node : listing.nodes) ListedNodeFields(out, node);
  archive.WriteAttachment(fmt::format("{}{:012}", kNodeListingPrefix, listing.input), out.bytes());
}

NodeListing ReadNodeListing(const Archive& archive, std::string_view name) {
  return DecodeNodeListing(archive.ReadAttachment(name));
}

NodeListing DecodeNodeListing(std::string_view attachment) {
  ByteReader in(attachment);
  NodeListing listing;
  in.Fields(listing.input, listing.cluster);
  while (!in.empty()) ListedNodeFields(in, listing.nodes.emplace_back());
  return listing;
}

std::vector<NodeListing> ReadNodeListings(const Archive& archive) {
  std::vector<NodeListing> listings;
  for (const std::string& name : archive.AttachmentNames(kNodeListingPrefix))
    listings.push_back(ReadNodeListing(archive, name));
  return listings;
}

}  // namespace effarchive
