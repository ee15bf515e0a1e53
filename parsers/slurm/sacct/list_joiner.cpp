// Every way to share a row's pieces out among its columns joins equally many. The Aligner charges nothing for a join
// only within brackets and between resources in order, and at least 1 for any other. So if making all the free joins
// gives each column its shape, no other way is as cheap.
#include "parsers/slurm/sacct/list_joiner.h"

#include <cstring>
#include <utility>

#include "base/stamps.h"
#include "base/strings.h"
#include "parsers/slurm/sacct/align.h"

namespace effarchive::sacct {
namespace {

bool MayBeBlank(unsigned char c) { return c <= ' '; }

// Whether the text has at most 16 characters, all from `lowest` to `highest` and none a slash.
[[gnu::always_inline]] inline bool IsWithin(std::string_view text, std::uint8_t lowest, std::uint8_t highest) {
  using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
  using Places [[gnu::vector_size(16)]] = std::int8_t;
  constexpr Places kPlaces{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Bytes bytes;
  std::memcpy(&bytes, text.data(), sizeof bytes);
  const auto is_other = (bytes - lowest > static_cast<std::uint8_t>(highest - lowest)) | (bytes == '/');
  const auto others =
      std::bit_cast<std::array<std::uint64_t, 2>>(is_other & (kPlaces < static_cast<std::int8_t>(text.size())));
  return (others[0] | others[1]) == 0 && text.size() <= sizeof bytes;
}

// True only where HasShape is, and for nearly all that Slurm prints.
[[gnu::always_inline]] inline bool PlainlyHasShape(std::string_view cell, Shape shape) {
  static constexpr auto kEndsFigure = [] {
    std::array<bool, 256> ends{};
    for (const unsigned char c : std::string_view("0123456789KMGTcn")) ends[c] = true;
    return ends;
  }();
  switch (shape) {
    case Shape::kNumber:
      return IsDigit(cell.front()) && IsWithin({cell.data(), cell.size() - 1}, '.', '9') &&
             kEndsFigure[static_cast<unsigned char>(cell.back())];
    case Shape::kDuration:
      return IsDigit(cell.front()) && IsWithin(cell, '-', ':') && cell.size() >= 8 &&
             cell[cell.size() == 9 ? 2 : cell.size() - 3] == ':';
    case Shape::kStamp:
      return cell.size() == kStampSize ? cell[13] == ':' : cell.size() >= 9 && IsWithin(cell, '0', '9');
    case Shape::kState:
      return SameBytes(cell, "COMPLETED");
    case Shape::kExitCode:
      return SameBytes(cell, "0:0");
    case Shape::kId:
      return IsDigit(cell.front()) && (IsWithin(cell, '!', '~') || !Contains(cell, " "));
    default:
      return true;  // Lists are checked as they are taken.
  }
}

// An item's place in kTresTypes, counting from 1; 0 for other text, and for the rare `bb/`.
[[gnu::always_inline]] inline std::size_t TresTypeOf(std::string_view item) {
  struct Type {
    std::uint64_t start = 1, mask = 0;
    std::uint8_t size = 0, place = 0;
  };
  static constexpr auto kByInitial = [] {
    std::array<Type, 32> types{};
    for (std::uint8_t place = 0; const std::string_view name : kTresTypes) {
      Type& type = types[name.front() % types.size()] = {0, 0, static_cast<std::uint8_t>(name.size()), ++place};
      for (std::size_t i = 0; i < name.size(); ++i) {
        type.start |= static_cast<std::uint64_t>(name[i]) << 8 * i;
        type.mask |= std::uint64_t{0xff} << 8 * i;
      }
    }
    return types;
  }();
  const auto word = LoadWord<std::uint64_t>(item.data());
  const Type& type = kByInitial[word % kByInitial.size()];
  const bool is_of_type = (word & type.mask) == type.start && item.size() >= type.size;
  return is_of_type && (item[type.size - 1] == '=' || Contains(item, "=")) ? type.place : 0;
}

// Takes the cells from left to right.
class ListJoiner {
 public:
  ListJoiner(std::string_view line, PackedCells pieces, std::size_t count, std::span<const Column> columns)
      : line_(line),
        pieces_(pieces),
        count_(count),
        columns_(columns),
        next_bracket_(line.find('[')),
        next_equals_(line.find('=')) {}

  bool TakeAll(std::uint32_t* starts) {
    for (std::size_t column = 0; column < columns_.size(); starts[++column] = position()) {
      if (next_ == count_ || !TakeCell(column)) return false;
    }
    return next_ == count_ && !(last_unordered_ > 0 && MayJoinMore({line_.data(), starts}));
  }

 private:
  std::uint32_t position() const { return pieces_.starts[next_]; }
  Shape ShapeAfter(std::size_t column) const {
    return column + 1 < columns_.size() ? columns_[column + 1].shape : Shape::kId;
  }

  [[gnu::always_inline]] bool TakeCell(std::size_t column) {
    const Shape shape = columns_[column].shape;
    const std::size_t start = position();
    if (pieces_[next_++].empty()) return shape != Shape::kId && shape != Shape::kStamp;
    if (shape == Shape::kTres && !TakeResources(column)) return false;
    if (next_bracket_ < position() && !TakeBrackets(shape)) return false;
    if (next_equals_ < position() && !PassEquals(start, shape)) return false;
    const std::string_view cell(line_.data() + start, position() - start - 1);
    if (columns_[column].name.empty() || MayBeBlank(cell.front()) || MayBeBlank(cell.back())) return false;
    return PlainlyHasShape(cell, shape) || HasShape(cell, shape);
  }

  bool TakeResources(std::size_t column) {
    const std::size_t first = next_ - 1;
    std::size_t type = TresTypeOf(pieces_[first]);
    if (type == 0) return false;
    for (bool is_in_order = true; next_ < count_; ++next_) {
      const std::size_t last = std::exchange(type, TresTypeOf(pieces_[next_]));
      if (type == 0) break;
      is_in_order &= type > last || (type == last && TresName(pieces_[next_]) > TresName(pieces_[next_ - 1]));
      if (is_in_order) continue;
      if (ShapeAfter(column) == Shape::kTres) break;
      if (!MustStayInList(first, ShapeAfter(column))) return false;
      last_unordered_ = column + 1;
    }
    return true;
  }

  // A resource out of order, as `gres/gpu` is after `gres/gpu:a100`, costs 1. So another way is as cheap if it can end
  // the list there, or can make another join for 1 before it.
  bool MustStayInList(std::size_t first, Shape next_shape) const {
    for (std::size_t i = first; i < next_; ++i) {
      if (pieces_[i].front() == pieces_[next_].front() && TresName(pieces_[i]) == TresName(pieces_[next_]))
        return false;
    }
    return next_shape == Shape::kId || next_shape == Shape::kNumber || next_shape == Shape::kDuration ||
           next_shape == Shape::kHosts;
  }

  bool MayJoinMore(PackedCells cells) const {
    for (std::size_t i = 0; i + 1 < last_unordered_; ++i) {
      const std::string_view next = cells[i + 1];
      if (cells[i].empty() || next.empty()) continue;
      if (ShapeAfter(i) == Shape::kTres) {
        if (columns_[i].shape == Shape::kTres && TresName(cells[i]) != TresName(next)) return true;
      } else if (columns_[i].shape == Shape::kHosts && IsLetter(next.front())) {
        return true;
      }
    }
    return false;
  }

  bool TakeBrackets(Shape shape) {
    while (next_bracket_ < position()) {
      const std::size_t closing = line_.find(']', next_bracket_);
      if (closing == std::string_view::npos) return false;
      for (; position() <= closing; ++next_) {
        const bool goes_on = !pieces_[next_].empty() && !pieces_[next_ - 1].ends_with('+');
        if (!goes_on || (shape != Shape::kId && shape != Shape::kHosts)) return false;
      }
      next_bracket_ = line_.find('[', closing);
    }
    return true;
  }

  // Neighbours that both hold `=` could be one list, unless TakeResources has parted them.
  bool PassEquals(std::size_t start, Shape shape) {
    const bool is_list = shape == Shape::kTres;
    if (shape == Shape::kHosts) return false;
    if (start == after_equals_ && !(is_list && was_list_)) return false;
    after_equals_ = position();
    was_list_ = is_list;
    next_equals_ = line_.find('=', position());
    return true;
  }

  const std::string_view line_;
  const PackedCells pieces_;
  const std::size_t count_;
  const std::span<const Column> columns_;
  std::size_t next_ = 0, next_bracket_, next_equals_;
  // Of the last cell that held `=`: where the cell after it starts, and whether it was a list.
  std::size_t after_equals_ = std::string_view::npos;
  bool was_list_ = false;
  std::size_t last_unordered_ = 0;  // The column of the last list that was out of order, counting from 1.
};

}  // namespace

bool JoinLists(std::string_view line, PackedCells pieces, std::size_t count, std::span<const Column> columns,
               std::uint32_t* starts) {
  return ListJoiner(line, pieces, count, columns).TakeAll(starts);
}

}  // namespace effarchive::sacct
