#include "parsers/slurm/sacct/align.h"

#include <span>

#include "base/strings.h"
#include "model/state.h"
#include "parsers/slurm/sacct/cells.h"

namespace effarchive::sacct {
namespace {

constexpr int kMisfit = -1;

bool IsMadeOf(std::string_view text, std::string_view others) {
  return IsDigit(text.front()) && std::ranges::all_of(text, [&](char c) { return IsDigit(c) || others.find(c) + 1; });
}

}  // namespace

bool HasShape(std::string_view cell, Shape shape) {
  if (shape == Shape::kFreeText) return true;
  if (cell.empty()) return shape != Shape::kId;
  if (Contains(cell, "\n")) return false;
  const bool has_colon = Contains(cell, ":");
  switch (shape) {
    case Shape::kId:
      return IsDigit(cell.front()) && !Contains(cell, " ");
    case Shape::kNumber:
      return IsMadeOf(cell, ".KMGTPEkmgtpcn?+") || MeansUnknown(cell);
    case Shape::kDuration:
      return (IsMadeOf(cell, ":-.+") && (has_colon || cell.ends_with('+'))) || MeansUnknown(cell);
    case Shape::kStamp:
      return (cell.size() >= 9 && (has_colon || IsMadeOf(cell, "-/."))) || MeansUnknown(cell);
    case Shape::kState:
      return ParseState(cell) != State::kUnknown || cell.ends_with('+');
    case Shape::kExitCode:
      return IsMadeOf(cell, ":") && has_colon;
    case Shape::kTres:
      return Contains(cell, "=") || cell.ends_with('+');
    case Shape::kHosts:
      return !Contains(cell, "=");
    default:
      return true;
  }
}

namespace {

bool HasOpenBracket(std::string_view cell) { return cell.rfind('[') + 1 > cell.rfind(']') + 1 && !cell.ends_with('+'); }

// A resource that Slurm does not know, as in `lr=0.1`, is more likely a part of the free text beside the list.
int StrangenessOfTres(std::string_view item) {
  return std::ranges::any_of(kTresTypes, [&](std::string_view type) { return Trim(item).starts_with(type); }) ? 0 : 3;
}

bool LooksLikeHost(std::string_view piece) {
  return IsLetter(piece.front()) && piece.find_first_of("0123456789") + 1 && !Contains(piece, " ");
}

// What it costs to assume that a cell of this column starts with `piece`.
int OpeningCost(std::string_view piece, const Column& column) {
  if (piece.empty()) return column.shape == Shape::kStamp ? 1 : 0;  // sacct prints Unknown or None.
  // A column without a name is the empty one after the last delimiter of `sacct -p`, or a user's own.
  if (column.name.empty()) return 1;
  return column.shape == Shape::kTres && Contains(piece, "=") ? StrangenessOfTres(piece) : 0;
}

int CostOfNextResource(std::span<const std::string_view> items, std::string_view next) {
  const auto repeats = [&](std::string_view item) { return TresName(item) == TresName(next); };
  if (!Contains(items.back(), "=") || !Contains(next, "=") || std::ranges::any_of(items, repeats)) return kMisfit;
  return StrangenessOfTres(next) + (TresName(next) < TresName(items.back()) ? 1 : 0);  // Slurm usually sorts them.
}

// What it costs to assume that the last of `pieces` continues the cell that the others began.
int JoiningCost(std::span<const std::string_view> pieces, Shape shape, std::string_view delimiter) {
  const std::string_view last = pieces.back();
  const std::string_view previous = pieces[pieces.size() - 2];
  const std::string_view so_far = Spanning(pieces.front(), previous);
  const std::string_view whole = Spanning(pieces.front(), last);
  if (shape == Shape::kFreeText) return 2;
  if (delimiter.empty()) {
    const bool is_phrase =
        whole == "None assigned" || (shape == Shape::kState && pieces.size() <= 3 && pieces[1] == "by");
    return is_phrase || (shape == Shape::kStamp && so_far.size() == 10 && Contains(last, ":")) ? 0 : kMisfit;
  }
  if (delimiter != ",") return Contains("-_.:/=+", delimiter) && HasShape(so_far, shape) ? 1 : kMisfit;
  if (last.empty() || previous.empty()) return kMisfit;
  switch (shape) {
    case Shape::kId:
      return HasOpenBracket(so_far) ? 0 : kMisfit;
    case Shape::kHosts:
      if (HasOpenBracket(so_far)) return 0;
      if (!LooksLikeHost(last)) return kMisfit;
      return pieces.size() > 2 || LooksLikeHost(previous) ? 1 : 3;
    case Shape::kTres:
      return CostOfNextResource(pieces.first(pieces.size() - 1), last);
    case Shape::kWords:
      return Contains(last, "=") ? kMisfit : 3;
    default:
      return kMisfit;
  }
}

bool NamesStep(std::string_view piece) { return TakeDigits(piece) && Contains(piece, ".") && !Contains(piece, ":"); }

}  // namespace

Aligner::Outcome Aligner::Align(const Cells& pieces, Cells& cells) {
  const std::size_t columns = layout_.columns.size();
  if (pieces.empty() || pieces.size() > columns + kMaxSurplus) return Outcome::kNoFit;
  is_step_ = NamesStep(pieces.front());
  stride_ = pieces.size() + 1;
  ways_.assign((columns + 1) * stride_, Way{});
  At(0, 0).cost = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t start = 0; start <= pieces.size(); ++start) {
      if (At(column, start).cost != kMisfit) Extend(pieces, column, start);
    }
  }
  if (At(columns, pieces.size()).cost == kMisfit) return Outcome::kNoFit;

  TraceBack(pieces, &Way::earliest_start, cells);
  TraceBack(pieces, &Way::latest_start, rival_);
  Outcome outcome = Outcome::kAligned;
  for (std::size_t column = 0; column < columns; ++column) {
    const Column& about = layout_.columns[column];
    if (cells[column] == rival_[column] || about.field == Field::kIgnored) continue;
    if (about.shape != Shape::kFreeText) return Outcome::kAmbiguous;
    // The shorter reading holds nothing of a neighbour, which may be a command line with secrets.
    if (rival_[column].size() < cells[column].size()) cells[column] = rival_[column];
    if (about.field == Field::kJobName) outcome = Outcome::kNameUncertain;
  }
  return outcome;
}

void Aligner::Extend(const Cells& pieces, std::size_t column, std::size_t start) {
  const Column& about = layout_.columns[column];
  const auto offer = [&](std::size_t end, int cost) {
    Way& way = At(column + 1, end);
    const auto from = static_cast<std::uint32_t>(start);
    if (way.cost == kMisfit || cost < way.cost) way = {cost, from, from};
    if (cost == way.cost) way.latest_start = from;
  };
  int cost = At(column, start).cost;

  if (layout_.delimiter.empty()) {
    const FilledIn these_rows = is_step_ ? FilledIn::kStepRows : FilledIn::kJobRows;
    const bool is_expected = about.filled_in == FilledIn::kAllRows || about.filled_in == these_rows;
    if (about.shape != Shape::kId) offer(start, cost + (is_expected ? 3 : 0));
    cost += is_expected ? 0 : 1;
  }
  for (std::size_t end = start + 1; end <= pieces.size(); ++end) {
    if (end > start + 1) {
      const int joining = JoiningCost(std::span(pieces).subspan(start, end - start), about.shape, layout_.delimiter);
      if (joining == kMisfit) break;
      cost += joining;
    }
    const std::string_view cell = Trim(Spanning(pieces[start], pieces[end - 1]));
    const bool is_unfinished = (about.shape == Shape::kHosts || about.shape == Shape::kId) && HasOpenBracket(cell);
    if (!is_unfinished && HasShape(cell, about.shape)) offer(end, cost + OpeningCost(Trim(pieces[start]), about));
  }
}

void Aligner::TraceBack(const Cells& pieces, std::uint32_t Way::*start, Cells& cells) {
  cells.assign(layout_.columns.size(), {});
  std::size_t end = pieces.size();
  for (std::size_t column = cells.size(); column > 0; --column) {
    const std::size_t first = At(column, end).*start;
    if (first < end) cells[column - 1] = Spanning(pieces[first], pieces[end - 1]);
    end = first;
  }
}

}  // namespace effarchive::sacct
