// Fits a row's pieces to its columns where there is not one piece for each.
#pragma once

#include <array>
#include <vector>

#include "parsers/slurm/sacct/layout.h"
#include "parsers/text/cells.h"

namespace effarchive::sacct {

// How the items of Slurm's lists of resources start, in the order in which it prints them.
inline constexpr auto kTresTypes = std::to_array<std::string_view>(
    {"bb/", "billing=", "cpu=", "energy=", "fs/", "gres/", "ic/", "license/", "mem=", "node=", "pages=", "vmem="});
inline std::string_view TresName(std::string_view item) { return item.substr(0, item.find('=')); }

// Of a cell without blanks around it.
bool HasShape(std::string_view cell, Shape shape);

// A delimited row has too many pieces where its free text or lists hold the delimiter, and a table that lost its
// alignment has too few where cells were blank. Of all the ways to share the pieces out in which every cell has
// its column's shape, the one that assumes least is taken.
class Aligner {
 public:
  enum class Outcome {
    kAligned,
    kNameUncertain,  // Aligned, but JobName and the free text beside it could share the pieces differently.
    kAmbiguous,
    kNoFit,
  };
  static constexpr std::size_t kMaxSurplus = 1024;

  explicit Aligner(const Layout& layout) : layout_(layout) {}

  // The pieces are parts of one text, in order.
  Outcome Align(const Cells& pieces, Cells& cells);

 private:
  // The cheapest ways to fill some columns with some pieces. Equally cheap ways differ in where the last cell starts.
  struct Way {
    int cost = -1;
    std::uint32_t earliest_start = 0, latest_start = 0;
  };

  void Extend(const Cells& pieces, std::size_t column, std::size_t start);
  void TraceBack(const Cells& pieces, std::uint32_t Way::*start, Cells& cells);
  Way& At(std::size_t columns, std::size_t pieces) { return ways_[columns * stride_ + pieces]; }

  const Layout& layout_;
  bool is_step_ = false;
  std::size_t stride_ = 0;
  std::vector<Way> ways_;
  Cells rival_;
};

}  // namespace effarchive::sacct
