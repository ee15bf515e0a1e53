#include "parsers/summary/block.h"

#include <bit>

#include "base/strings.h"
#include "parsers/text/cells.h"
#include "parsers/text/lines.h"

namespace effarchive::summary {
namespace {

Field FieldOf(const Item& item) { return item.label.field; }
bool IsId(const Item& item) { return FieldOf(item) == Field::kJobId || FieldOf(item) == Field::kTitleId; }

// A bit each for run time, CPU time and memory.
unsigned UsageIn(const Item& item) {
  using enum Field;
  const Field field = FieldOf(item) == kUsedEntry ? FindLabel(item.name, Side::kUsed).field : FieldOf(item);
  if (field < kElapsed || field > kMemoryShare) return 0;
  return field <= kTimeShare ? 1 : field <= kCpuShare ? 2 : 4;
}

bool HaveOneLabel(const Item& a, const Item& b) {
  const bool is_entry = FieldOf(a) == Field::kAskedEntry || FieldOf(a) == Field::kUsedEntry;
  if (FieldOf(a) != FieldOf(b)) return false;
  return IsId(a) || (is_entry ? a.name == b.name : a.label.rank == b.label.rank);
}

// Gathers lines until a label comes again, or other text does.
class BlockFinder {
 public:
  BlockFinder(std::string_view text, std::span<const SiteLine> site_lines, const UseBlock& use)
      : text_(text), rest_(text), site_lines_(site_lines), use_(use) {
    block_.items.reserve(32);
  }

  void Run() {
    while (!rest_.empty()) Read(TakeLine(rest_));
    Close();
  }

 private:
  // Sites put notes between a title and its figures, but a job's own output can follow the last of them.
  static constexpr int kMostLinesOfText = 4, kMostOtherLabels = 8;
  static constexpr std::size_t kMostItems = 200;

  void Read(std::string_view whole_line) {
    using enum Line::Kind;
    fresh_.clear();
    const Line line = ReadLine(whole_line, {side_, !block_.title.empty()}, site_lines_, fresh_);
    if (line.kind == kGap) {
      if (has_lines_below_heading_) side_ = Side::kUnsaid;
      return;
    }
    if (line.kind == kText || line.kind == kOtherLabel) return ReadOther(line);
    // Figures above a title are not its own.
    if (line.kind == kTitle && block_.title.empty() && !block_.id() && UsageBelowId() != 0) Close();
    if (!fresh_.empty()) MakeRoom();
    if (line.kind == kTitle) {
      if (block_.title.empty() && std::popcount(UsageBelowId()) < 2) block_.title = line.text;
      last_title_ = line.text;
    }
    if (line.kind != kValues) side_ = line.side;
    has_lines_below_heading_ = line.kind == kValues;
    lines_of_text_ = other_labels_ = 0;
    block_.items.insert(block_.items.end(), fresh_.begin(), fresh_.end());
    block_.text = block_.text.empty() ? whole_line : Spanning(block_.text, whole_line);
  }

  void ReadOther(const Line& line) {
    if (block_.text.empty()) return;
    if (line.kind == Line::Kind::kOtherLabel) {
      if (++other_labels_ > kMostOtherLabels) return Close();
      if (block_.other_lines.size() < kMostItems) block_.other_lines.push_back(line.text);
      return;
    }
    const bool is_announced = !block_.title.empty() || (block_.id() && NamesPbsServer(block_.id()->value));
    if (!is_announced || UsageBelowId() != 0 || ++lines_of_text_ > kMostLinesOfText) Close();
    side_ = Side::kUnsaid;
  }

  // Without an id, of all. What stands above an id may be the job's own output.
  unsigned UsageBelowId() const {
    unsigned usage = 0;
    for (const Item& item : block_.items) usage = (IsId(item) ? 0 : usage) | UsageIn(item);
    return usage;
  }

  // Closes the block if the fresh items start another.
  void MakeRoom() {
    const auto is_repeated = [&](const Item& item) {
      return std::ranges::any_of(fresh_, [&](const Item& fresh) { return HaveOneLabel(item, fresh); });
    };
    const auto repeated = std::ranges::find_if(block_.items, is_repeated);
    const bool has_id = std::ranges::any_of(fresh_, IsId);
    if (repeated == block_.items.end() && !has_id && block_.items.size() < kMostItems) return;
    const unsigned usage = UsageBelowId();
    const bool is_summary = block_.id() ? usage != 0 : std::popcount(usage) > 1;
    if (is_summary || block_.items.size() >= kMostItems || (has_id && repeated != block_.items.end())) Divide();
  }

  // The next block starts with the last title after this one's figures, or else with a name or a cluster there,
  // which many summaries put above the id.
  void Divide() {
    std::vector<Item>& items = block_.items;
    auto first_after = items.end();
    while (first_after != items.begin() && UsageIn(first_after[-1]) == 0 && !IsId(first_after[-1])) --first_after;
    const char* figures_end = first_after == items.begin() ? block_.text.data() : first_after[-1].value.data();
    const bool has_title = !last_title_.empty() && last_title_.data() > figures_end;
    const auto leader = std::find_if(first_after, items.end(), [&](const Item& item) {
      const bool leads = FieldOf(item) == Field::kName || FieldOf(item) == Field::kCluster;
      return has_title ? item.value.data() >= last_title_.data() : leads && UsageBelowId();
    });
    Block next{.title = has_title ? last_title_ : "", .items = {leader, items.end()}};
    if (has_title || leader != items.end()) {
      const std::size_t start =
          LineStart(block_.text, (has_title ? last_title_ : leader->value).data() - block_.text.data());
      next.text = block_.text.substr(start);
      block_.text = block_.text.substr(0, start);
      std::erase_if(block_.other_lines, [&](std::string_view line) { return line.data() >= next.text.data(); });
    }
    items.erase(leader, items.end());
    Close();
    block_ = std::move(next);
  }

  void Close() {
    if (!block_.text.empty()) {
      std::string_view after = text_.substr(block_.text.data() + block_.text.size() - text_.data());
      after.remove_prefix(use_(block_, after));
      if (after.size() < rest_.size()) rest_ = after;
    }
    block_.items.clear();
    block_.other_lines.clear();
    block_.text = block_.title = last_title_ = {};
    side_ = Side::kUnsaid;
  }

  const std::string_view text_;
  std::string_view rest_;
  const std::span<const SiteLine> site_lines_;
  const UseBlock& use_;

  Block block_;
  std::vector<Item> fresh_;
  std::string_view last_title_;
  Side side_ = Side::kUnsaid;
  bool has_lines_below_heading_ = false;
  int lines_of_text_ = 0, other_labels_ = 0;
};

}  // namespace

const Item* Block::id() const {
  const auto found = std::ranges::find_if(items, IsId);
  return found == items.end() ? nullptr : &*found;
}

bool Block::Has(Field field) const { return std::ranges::find(items, field, FieldOf) != items.end(); }

bool Block::HasName(std::string_view name) const { return std::ranges::find(items, name, &Item::name) != items.end(); }

int Block::CountUsage() const {
  unsigned usage = 0;
  for (const Item& item : items) usage |= UsageIn(item);
  return std::popcount(usage);
}

void ForEachBlock(std::string_view text, std::span<const SiteLine> site_lines, const UseBlock& use) {
  BlockFinder(text, site_lines, use).Run();
}

}  // namespace effarchive::summary
