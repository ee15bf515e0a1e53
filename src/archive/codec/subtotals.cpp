#include "archive/codec/subtotals.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "archive/codec/compression.h"
#include "base/strings.h"

namespace effarchive {
namespace {

using WideBits = unsigned __int128;

// Three sums are stored as their difference from what earlier ones make likely.
WideBits Predict(MeasureId measure, const Totals& totals) {
  const auto bits = [&](MeasureId other) -> WideBits { return totals[other].OrZero(); };
  const auto is = [&](MeasureId other) { return other.index == measure.index; };
  if (is("measured_core_ms")) return bits("core_ms");
  if (is("idle_core_ms")) return bits("measured_core_ms") - bits("cpu_ms");
  return is("idle_byte_ms") ? bits("held_byte_ms") - bits("peak_byte_ms") : 0;
}

// A sum's code is its difference with the sign in the lowest bit, plus 1 unless it is 0; and 1 if it is unknown.
// The codes' sizes come first, four bits each, since varints of so many lengths are slow to read.
constexpr WideBits kUnknownSum = 1;
constexpr std::array<std::uint8_t, 16> kCodeSizes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16};
// A block ends in this many more bytes, so that any code can be loaded as a whole WideBits.
constexpr std::size_t kBlockPadding = sizeof(WideBits);

void WriteTotals(const Totals& totals, ByteWriter& out) {
  constexpr std::size_t kCount = std::popcount(kStoredMeasures);
  std::array<char, kCount + kCount * sizeof(WideBits)> bytes{};
  std::size_t end = (kCount + 1) / 2, i = 0;
  for (MeasureSet rest = kStoredMeasures; rest != 0; rest &= rest - 1, ++i) {
    const MeasureId measure(static_cast<std::size_t>(std::countr_zero(rest)));
    const Sum sum = totals[measure];
    const WideBits difference = static_cast<WideBits>(sum.OrZero()) - Predict(measure, totals);
    const WideBits code =
        sum.is_known() ? (difference << 1 ^ (0 - (difference >> 127))) + (difference != 0) : kUnknownSum;
    const auto high = static_cast<std::uint64_t>(code >> 64), low = static_cast<std::uint64_t>(code);
    const std::size_t bits = high != 0 ? 64 + std::bit_width(high) : std::bit_width(low);
    const std::size_t size = std::min((bits + 7) / 8, kCodeSizes.size() - 1);
    std::memcpy(&bytes[end], &code, sizeof code);
    bytes[i / 2] = static_cast<char>(bytes[i / 2] | size << 4 * (i % 2));
    end += kCodeSizes[size];
  }
  out.Field(totals.jobs);
  out.Raw({bytes.data(), end});
}

void ReadTotals(ByteReader& in, std::span<const std::optional<MeasureId>> measures, Totals& totals) {
  static constexpr auto kMasks = [] {
    std::array<WideBits, kCodeSizes.size()> masks{};
    for (std::size_t i = 1; i < masks.size(); ++i) masks[i] = ~WideBits{0} >> (128 - 8 * kCodeSizes[i]);
    return masks;
  }();
  totals.Clear();
  in.Field(totals.jobs);
  const std::string_view sizes = in.Raw((measures.size() + 1) / 2);
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const std::size_t size = sizes[i / 2] >> 4 * (i % 2) & 0xf;
    WideBits code = LoadWord<WideBits>(in.Raw(kCodeSizes[size]).data()) & kMasks[size];
    const std::optional<MeasureId> measure = measures[i];
    if (code == kUnknownSum || !measure) continue;
    code -= code != 0;
    totals.Add(*measure, Sum::Of(static_cast<__int128>((code >> 1 ^ (0 - (code & 1))) + Predict(*measure, totals))));
  }
}

std::optional<MeasureId> FindMeasure(std::string_view name) {
  const std::size_t place = std::ranges::find(kMeasures, name, &Measure::name) - kMeasures.begin();
  return place < kMeasures.size() ? std::optional(MeasureId(place)) : std::nullopt;
}

}  // namespace

SubtotalNames TodaysSubtotalNames() {
  SubtotalNames names;
  for (const Measure& measure : kMeasures) {
    if (measure.keeping == Measure::kStored) names.emplace_back(measure.name);
  }
  return names;
}

MeasureSet MeasuresAmong(const SubtotalNames& names) {
  MeasureSet set = 0;
  for (const std::string& name : names) {
    if (const std::optional<MeasureId> measure = FindMeasure(name)) set |= measure->bit();
  }
  return set;
}

void SubtotalsEncoder::Start() {
  owners_.clear();
  places_.clear();
}

void SubtotalsEncoder::Add(std::span<const Job> jobs) {
  for (const Job& job : jobs) {
    const auto [entry, is_new] = places_.try_emplace(MixHashes(job.account.hash(), job.user.hash()), owners_.size());
    if (is_new) owners_.push_back({job.account, job.user});
    owners_[entry->second].totals.Add(job, WholeOf(job), kStoredMeasures);
  }
}

std::string SubtotalsEncoder::Finish() const {
  if (owners_.empty()) return {};
  ByteWriter names, out;
  for (const Owner& owner : owners_) {
    names.String(owner.account.view());
    names.String(owner.user.view());
  }
  WriteCompressed(out, names.bytes());
  for (const Owner& owner : owners_) WriteTotals(owner.totals, out);
  out.Raw(std::string(kBlockPadding, '\0'));
  return out.Take();
}

void DecodeSubtotals(std::string_view block, const SubtotalNames& names, const SubtotalVisitor& visit) {
  std::vector<std::optional<MeasureId>> measures(names.size());
  std::ranges::transform(names, measures.begin(), FindMeasure);
  Require(block.size() >= kBlockPadding, "a block ends early");
  ByteReader in(block.substr(0, block.size() - kBlockPadding));
  std::string storage;
  Totals totals;
  for (ByteReader owners(ReadCompressed(in, storage)); !owners.empty();) {
    const std::string_view account = owners.String();
    const std::string_view user = owners.String();
    ReadTotals(in, measures, totals);
    visit(account, user, totals);
  }
  Require(in.empty(), "a block's counts disagree");
}

}  // namespace effarchive
