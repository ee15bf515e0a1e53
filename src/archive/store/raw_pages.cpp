#include "archive/store/raw_pages.h"

#include <algorithm>

#include "archive/store/format.h"

namespace effarchive {
namespace {

constexpr std::size_t kPageBytes = kPageSize, kLinkSize = 4;
constexpr std::size_t kManifestRoot = 2, kBlocksRoot = 3;
constexpr std::size_t kCellCountAt = 3, kLeafHeaderSize = 8, kInteriorHeaderSize = 12;

std::size_t BigEndian(std::string_view page, std::size_t at, std::size_t size) {
  std::size_t value = 0;
  for (const char byte : page.substr(std::min(at, page.size()), size))
    value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

// Ours are far below 2^35. One that is longer, or that leaves the page, moves `at` past the page's end.
std::size_t TakeSqliteVarint(std::string_view page, std::size_t& at) {
  std::size_t value = 0;
  for (int length = 0; length < 5 && at < page.size(); ++length) {
    const auto byte = static_cast<std::uint8_t>(page[at++]);
    value = value << 7 | (byte & 0x7fU);
    if (byte < 0x80) return value;
  }
  at = page.size() + 1;
  return 0;
}

// How much of a payload lies in its leaf. The rest is in a chain of overflow pages.
std::size_t LocalSize(std::size_t payload) {
  constexpr std::size_t kMost = kPageBytes - 35, kLeast = (kPageBytes - 12) * 32 / 255 - 23;
  if (payload <= kMost) return payload;
  const std::size_t filling = kLeast + (payload - kLeast) % (kPageBytes - kLinkSize);
  return filling <= kMost ? filling : kLeast;
}

// A cell is the payload's size, the id, and a header with the type of each column: null, a blob, and perhaps another.
// The sizes must add up, which chance seldom brings about.
std::optional<RawRow> RowAt(std::string_view page, std::size_t at) {
  constexpr std::size_t kEmptyBlob = 12;
  const auto is_blob = [](std::size_t type) { return type >= kEmptyBlob && type % 2 == 0; };
  const std::size_t payload = TakeSqliteVarint(page, at);
  RawRow row{.id = static_cast<std::int64_t>(TakeSqliteVarint(page, at))};
  row.offset = at;
  row.header_size = TakeSqliteVarint(page, at);
  if (TakeSqliteVarint(page, at) != 0) return std::nullopt;
  const std::size_t bytes_type = TakeSqliteVarint(page, at);
  const std::size_t label_type = at < row.offset + row.header_size ? TakeSqliteVarint(page, at) : 0;
  if (!is_blob(bytes_type) || at != row.offset + row.header_size || at > page.size()) return std::nullopt;
  row.bytes_size = (bytes_type - kEmptyBlob) / 2;
  if (is_blob(label_type)) row.label_size = (label_type - kEmptyBlob) / 2;
  if (row.PayloadSize() != payload || row.offset + LocalSize(payload) > page.size()) return std::nullopt;
  return row;
}

std::set<std::size_t> ListedCells(std::string_view page, std::size_t header_size) {
  std::set<std::size_t> offsets;
  const std::size_t count = BigEndian(page, kCellCountAt, 2);
  if (header_size + 2 * count > page.size()) return offsets;
  for (std::size_t i = 0; i < count; ++i) offsets.insert(BigEndian(page, header_size + 2 * i, 2));
  return offsets;
}

// A trunk of the free list is a link, a count, and that many page numbers. Nothing for any other page.
std::vector<std::size_t> PagesListedAsFree(std::string_view page) {
  constexpr std::size_t kMostPages = std::size_t{1} << 24;
  const std::size_t count = BigEndian(page, kLinkSize, kLinkSize);
  if (BigEndian(page, 0, kLinkSize) > kMostPages || count > kPageBytes / kLinkSize - 2) return {};
  std::vector<std::size_t> pages;
  for (std::size_t i = 0; i < count; ++i) {
    pages.push_back(BigEndian(page, (2 + i) * kLinkSize, kLinkSize));
    if (pages.back() <= kBlocksRoot || pages.back() > kMostPages) return {};
  }
  return pages;
}

}  // namespace

RawPages::RawPages(const std::filesystem::path& file)
    : file_(file, std::ios::binary), page_count_((std::filesystem::file_size(file) + kPageBytes - 1) / kPageBytes) {}

std::string RawPages::ReadPage(std::size_t number) {
  std::string page(kPageBytes, '\0');
  file_.clear();
  if (number > 0) file_.seekg(static_cast<std::streamoff>((number - 1) * kPageBytes)).read(page.data(), kPageSize);
  return page;
}

std::set<std::size_t> RawPages::PagesInTrees() {
  constexpr char kInteriorPage = 5;
  std::set<std::size_t> reached;
  for (std::vector<std::size_t> waiting{kManifestRoot, kBlocksRoot}; !waiting.empty();) {
    const std::size_t number = waiting.back();
    waiting.pop_back();
    if (number > page_count_ || !reached.insert(number).second) continue;
    const std::string page = ReadPage(number);
    if (page.front() != kInteriorPage) continue;
    waiting.push_back(BigEndian(page, kInteriorHeaderSize - kLinkSize, kLinkSize));
    for (const std::size_t cell : ListedCells(page, kInteriorHeaderSize))
      waiting.push_back(BigEndian(page, cell, kLinkSize));
  }
  return reached;
}

// The header, which leads to the trunks, may be lost, so they are told by their looks.
std::set<std::size_t> RawPages::FreePages() {
  std::set<std::size_t> free;
  for (std::size_t number = kBlocksRoot + 1; number <= page_count_; ++number) {
    for (const std::size_t listed : PagesListedAsFree(ReadPage(number))) free.insert(listed);
  }
  return free;
}

bool RawPages::HasLostFreePages() {
  constexpr std::size_t kFirstTrunkAt = 32, kFreeCountAt = 36;
  const std::string header = ReadPage(1);
  if (!header.starts_with("SQLite format 3")) return false;
  std::size_t found = 0;
  std::set<std::size_t> trunks;
  for (std::size_t trunk = BigEndian(header, kFirstTrunkAt, kLinkSize); trunk != 0 && trunks.insert(trunk).second;) {
    const std::string page = ReadPage(trunk);
    found += 1 + PagesListedAsFree(page).size();
    trunk = BigEndian(page, 0, kLinkSize);
  }
  return found < BigEndian(header, kFreeCountAt, kLinkSize);
}

std::vector<RawRow> RawPages::FindRows() {
  using enum RawRow::Standing;
  const std::set<std::size_t> in_trees = PagesInTrees(), free = FreePages();
  const RawRow::Standing of_orphans = HasLostFreePages() ? kMaybeFree : kOrphan;
  std::vector<RawRow> rows;
  for (std::size_t number = kManifestRoot; number <= page_count_; ++number) {
    const std::string page = ReadPage(number);
    const RawRow::Standing of_page = in_trees.contains(number) ? kInTree : free.contains(number) ? kLoose : of_orphans;
    constexpr char kLeafPage = 13;
    const auto listed = page.front() == kLeafPage ? ListedCells(page, kLeafHeaderSize) : std::set<std::size_t>();
    for (std::size_t at = kLeafHeaderSize; at < page.size(); ++at) {
      std::optional<RawRow> row = page[at] == 0 ? std::nullopt : RowAt(page, at);
      if (!row || row->PayloadSize() > page_count_ * kPageBytes) continue;
      row->page = number;
      row->standing = listed.contains(at) ? of_page : of_page == kInTree ? kUnlisted : kLoose;
      rows.push_back(*row);
    }
  }
  std::ranges::stable_sort(rows, {}, &RawRow::standing);
  return rows;
}

std::string RawPages::Read(const RawRow& row) {
  const std::size_t size = row.PayloadSize();
  std::string page = ReadPage(row.page), payload = page.substr(row.offset, LocalSize(size));
  std::size_t number = row.page, link_at = row.offset + payload.size();
  for (; payload.size() < size; link_at = 0) {
    // Where a link is broken, the chain most likely went on in the next page.
    const std::size_t link = BigEndian(page, link_at, kLinkSize);
    number = link > kBlocksRoot && link <= page_count_ ? link : number + 1;
    if (number > page_count_) break;
    page = ReadPage(number);
    payload.append(page, kLinkSize, size - payload.size());
  }
  return payload.erase(0, row.header_size);
}

}  // namespace effarchive
