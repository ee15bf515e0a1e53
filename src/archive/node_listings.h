// The listings of nodes, or of accounts, that were ingested: an attachment for each, named after its input.
#pragma once

#include <string>
#include <vector>

#include "archive/store/archive.h"
#include "model/input_set.h"
#include "model/listed_account.h"
#include "model/listed_node.h"

namespace effarchive {

inline constexpr std::string_view kNodeListingPrefix = "listing/";

struct NodeListing {
  InputId input = 0;
  std::string cluster;  // Empty if ingest was given none.
  std::vector<ListedNode> nodes;
  std::vector<ListedAccount> accounts;
};

void WriteNodeListing(Archive& archive, const NodeListing& listing);
// By its attachment's name.
NodeListing ReadNodeListing(const Archive& archive, std::string_view name);
NodeListing DecodeNodeListing(std::string_view attachment);
std::vector<NodeListing> ReadNodeListings(const Archive& archive);

}  // namespace effarchive
